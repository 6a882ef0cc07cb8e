api:
  kubernetes.deployment_present:
    - spec:
        replicas: 1
        template:
          metadata: {labels: {app: api}}
          spec:
            containers:
              - name: api
                image: {{ pillar['image'] | json }}
                resources: {requests: {cpu: 10m}}

api-autoscaler:
  kubernetes.horizontal_pod_autoscaler_present:
    - name: api
    - spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
        minReplicas: 2
        maxReplicas: 10

api-budget:
  kubernetes.pod_disruption_budget_present:
    - name: api
    - spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}
