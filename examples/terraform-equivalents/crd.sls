backups:
  kubernetes.manifest_present:
    - namespace: default
    - manifest:
      - {apiVersion: example.com/v1, kind: Backup, metadata: {name: nightly}, spec: {keep: 7}}
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: backups.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Backup, plural: backups}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: {type: object, properties: {keep: {type: integer}}}
