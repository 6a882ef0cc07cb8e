"""Measurements, which `make bench` prints. They pass no verdict."""
