"""Turn a patient and the knowledge into numbers."""
