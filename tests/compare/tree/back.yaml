apiVersion: apps/v1
kind: Deployment
metadata:
  name: ignored
  labels: {runs: "yes"}
spec:
  selector:
    matchLabels: {app: back}
  template:
    metadata:
      labels: {app: back}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: main
          image: {{ pillar.image }}
          volumeMounts: [{name: settings, mountPath: /etc/shop}]
      volumes:
        - name: settings
          configMap: {name: shop-settings, defaultMode: 420}
