db-password:
  kubernetes.secret_generated:
    - name: db
    - keys: [PASSWORD]

db-service:
  kubernetes.service_present:
    - name: db
    - spec: {clusterIP: None, selector: {app: db}, ports: [{port: 5432}]}

db-servers:
  kubernetes.statefulset_present:
    - name: db
    - spec:
        serviceName: db
        template:
          metadata: {labels: {app: db}}
          spec:
            containers:
              - name: db
                image: {{ pillar['image'] | json }}
                envFrom: [{secretRef: {name: db}}]
                volumeMounts: [{name: data, mountPath: /data}]
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
    - require:
      - kubernetes: db-password
