"""What can be learned from the graph of genes, their biology and their diseases."""
