"""Turn documents about genes into dated term profiles and sentence vectors."""
