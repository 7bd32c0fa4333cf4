apiVersion: v1
kind: Secret
metadata:
  annotations:
    watchbill.dev/member: team-red
  labels:
    package-operator.run/cache: 'True'
    watchbill.dev/template: registry-pull
  name: registry-pull
  namespace: team-red
stringData:
  .dockerconfigjson: '{"auths": {"registry.example": {"username": "robot", "password": "example-only"}}}'
type: kubernetes.io/dockerconfigjson
