# Copies a registry's pull secret into every namespace that has the label registry.example/pull=true.
# Result: Secret team-red/registry-pull. Change the source, and every copy follows. Remove the label from a
# namespace, and its copy is deleted.
apiVersion: v1
kind: Secret
metadata:
  name: registry-pull-source
  namespace: default
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example": {"username": "robot", "password": "example-only"}}}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-red
  labels:
    registry.example/pull: "true"
---
apiVersion: package-operator.run/v1alpha1
kind: ClusterObjectTemplate
metadata:
  name: registry-pull
spec:
  forEach:
    apiVersion: v1
    kind: Namespace
    selector:
      matchLabels:
        registry.example/pull: "true"
  sources:
    - apiVersion: v1
      kind: Secret
      namespace: default
      name: registry-pull-source
      items:
        - key: .data
          destination: .data
  template: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: registry-pull
    type: kubernetes.io/dockerconfigjson
    data: {{ toJson .config.data }}
