"""Comparisons with saltext-kubernetes, which `make compare` runs."""
