"""The spaCy pipelines for clinical notes."""
