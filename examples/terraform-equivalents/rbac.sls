ci:
  kubernetes.service_account_present: []

deployer:
  kubernetes.role_present:
    - spec:
        rules:
          - {apiGroups: [apps], resources: [deployments], verbs: [get, list, patch]}

ci-may-deploy:
  kubernetes.role_binding_present:
    - name: ci
    - replace: true
    - spec:
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}
        subjects: [{kind: ServiceAccount, name: ci, namespace: default}]
    - require:
      - kubernetes: deployer
