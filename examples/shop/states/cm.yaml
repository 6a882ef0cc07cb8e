apiVersion: v1
kind: ConfigMap
metadata:
  name: greeting
data:
  text: {{ pillar['shop']['greeting'] }}
  written-by: {{ grains['id'] }}
