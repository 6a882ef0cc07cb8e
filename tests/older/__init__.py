"""Tests for a Salt before 3008, which `make older` adds to the others."""
