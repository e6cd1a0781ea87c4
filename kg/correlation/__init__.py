"""Correlation tables of a graph, with the review decisions applied, and gold data from the accepted matches."""
