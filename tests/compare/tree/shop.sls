{% set namespace = pillar.namespace %}
{# 2.1.0 drops a Service's camelCase fields. #}
{% set cluster_ip = "cluster_ip" if pillar.old == "2.1.0" else "clusterIP" %}

shop-settings:
  kubernetes.configmap_present:
    - namespace: {{ namespace }}
    - data:
        debug: false
        workers: 4
        ratio: 0.5
        script: |
          echo one
          echo two

shop-hashed:
  kubernetes.configmap_present:
    - namespace: {{ namespace }}
    - data: {greeting: grüß dich}
    - append_hash: true

shop-login:
  kubernetes.secret_present:
    - namespace: {{ namespace }}
    - data:
        plain: not base64!
        encoded: dmFsdWU=
        mistaken: Mike
        pin: 1234

shop-front:
  kubernetes.deployment_present:
    - namespace: {{ namespace }}
    - metadata: {labels: {runs: "yes"}}
    - spec:
        replicas: "1"
        template:
          metadata: {labels: {app: front}}
          spec:
            termination_grace_period_seconds: 0
            containers:
              - name: main
                image: {{ pillar.image }}
                image_pull_policy: Never
                ports: [{containerPort: 8080}]
                env:
                  - name: PIN
                    valueFrom: {secretKeyRef: {name: shop-login, key: pin}}
                resources: {requests: {cpu: "0.01", memory: 8Mi}}
                readiness_probe: {exec: {command: ["true"]}, periodSeconds: 1}

shop-back:
  kubernetes.deployment_present:
    - namespace: {{ namespace }}
    - source: salt://back.yaml
    - template: jinja

shop-headless:
  kubernetes.service_present:
    - namespace: {{ namespace }}
    - spec: { {{ cluster_ip }}: None, ports: [5432], selector: {app: back} }

shop-outside:
  kubernetes.service_present:
    - namespace: {{ namespace }}
    - spec: {type: NodePort, ports: [{name: http, port: 80, target_port: 8080}]}

shop-manifest:
  kubernetes.manifest_present:
    - namespace: {{ namespace }}
    - manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: applied}, data: {a: b}}

example.com/{{ namespace }}:
  kubernetes.node_label_present:
    - node: {{ pillar.node }}
    - value: r7
