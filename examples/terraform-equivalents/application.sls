store:
  kubernetes.app_present:
    - namespace: store
    - manifest:
      - {apiVersion: v1, kind: Namespace, metadata: {name: store}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {CURRENCY: EUR}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - name: web
                  image: {{ pillar['image'] | json }}
                  envFrom: [{configMapRef: {name: web}}]
