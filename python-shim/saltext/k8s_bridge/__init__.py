"""The Salt side of salt-k8s-bridge. It moves data, and leaves all behaviour to the binary.

Every Salt loader imports this file, so it imports nothing.
"""

__version__ = "0.1.0"
