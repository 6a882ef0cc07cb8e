"""Tests that need clusters and a master of their own. `make orchestration` runs them."""
