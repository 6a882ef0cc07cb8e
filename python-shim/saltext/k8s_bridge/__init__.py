"""The Salt side of salt-k8s-bridge. It moves data, and leaves all behaviour to the binary.

Every Salt loader imports this file, and a master imports no other by itself.
"""

from saltext.k8s_bridge import targeting

__version__ = "0.2.0"

targeting.install()
