"""The parts of build_terminology.py that read sources other than MeSH."""
