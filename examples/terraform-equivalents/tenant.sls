{% for tenant in ['blue', 'green'] %}
{{ tenant }}:
  kubernetes.namespace_present:
    - metadata:
        labels: {pod-security.kubernetes.io/enforce: baseline}

{{ tenant }}-rules:
  kubernetes.manifest_present:
    - namespace: {{ tenant }}
    - manifest:
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {name: tenant}
        spec: {hard: {pods: '20', requests.cpu: '4'}}
      - apiVersion: v1
        kind: LimitRange
        metadata: {name: tenant}
        spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}
      - apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: tenant}
        spec: {podSelector: {}, ingress: [{from: [{podSelector: {}}]}]}
    - require:
      - kubernetes: {{ tenant }}
{% endfor %}
