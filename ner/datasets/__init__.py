"""Readers for labelled data sets in the CoNLL and brat formats."""
