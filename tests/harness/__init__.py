"""Real servers for the tests and the demo: a Kubernetes cluster, and a Salt master and minion."""
