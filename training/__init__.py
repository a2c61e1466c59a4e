"""Turn solved cases into a model and an honest report."""
