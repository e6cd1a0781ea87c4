"""Evaluate the methods on gold pairs, with the protocols of Nanda et al. and with one fixed threshold."""
