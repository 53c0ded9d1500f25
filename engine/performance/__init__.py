"""ECOG and Karnofsky performance status."""
