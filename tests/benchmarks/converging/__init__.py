"""The time to converge a cluster, beside kubectl, saltext-kubernetes and the server alone."""
