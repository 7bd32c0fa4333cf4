---
apiVersion: v1
kind: ConfigMap
metadata:
  name: crew
data:
  captain: Aubrey
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata:
  name: outer
spec:
  sources:
    - apiVersion: v1
      kind: ConfigMap
      name: crew
      items:
        - key: .data.captain
          destination: .captain
  template: |
    apiVersion: package-operator.run/v1alpha1
    kind: ObjectTemplate
    metadata:
      name: inner
    spec:
      sources: []
      template: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: greeting
        data:
          text: Ahoy, {{ .config.captain }}
