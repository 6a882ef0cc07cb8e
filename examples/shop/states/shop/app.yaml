apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  currency: {{ currency }}
---
apiVersion: v1
kind: Pod
metadata:
  name: x
spec:
  containers:
    - name: main
      image: {{ pillar['shop']['image'] }}
      envFrom:
        - configMapRef:
            name: settings
