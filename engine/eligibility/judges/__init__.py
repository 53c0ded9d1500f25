"""The verdict on one condition with no parts. Judges read only Facts."""
