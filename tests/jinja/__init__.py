"""The bridge's Jinja, held to Salt's own renderer. None of it needs a cluster."""
