"""What reports and notes say of a cancer: its site, stage, grade, nodes, margins and biomarkers."""
