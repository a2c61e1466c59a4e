"""Learn from a few diagnosed patients and many controls who else should be tested."""
