kube-system:
  kubernetes.labels_present:
    - kind: Namespace
    - labels: {team: platform}

corp-zone:
  kubernetes.configmap_data_present:
    - object: coredns
    - namespace: kube-system
    - data:
        corp.server: corp.example { forward . 10.0.0.2 }

dns-threads:
  kubernetes.env_present:
    - kind: Deployment
    - object: coredns
    - namespace: kube-system
    - container: coredns
    - env: {GOMAXPROCS: 2}
