"""The product as a user meets it: the manual's pages, and the upgrade from a release."""
