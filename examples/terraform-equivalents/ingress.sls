www-tls:
  kubernetes.secret_present:
    - secret_type: kubernetes.io/tls
    - data:
        tls.crt: {{ salt['pillar.get']('tls:certificate') | json }}
        tls.key: {{ salt['pillar.get']('tls:key') | json }}

www:
  kubernetes.ingress_present:
    - spec:
        tls: [{hosts: [www.example.com], secretName: www-tls}]
        defaultBackend: {service: {name: web, port: {number: 80}}}
    - require:
      - kubernetes: www-tls
