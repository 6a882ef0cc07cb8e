shop:
  kubernetes.manifest_present:
    - source: salt://shop/app.yaml
    - namespace: shop
    - template: jinja
    - template_context:
        currency: {{ pillar.get('currency', 'EUR') }}
