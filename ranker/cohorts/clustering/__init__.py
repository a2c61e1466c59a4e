"""Distances between patients, the clusters in them, and what sets each cluster apart."""
