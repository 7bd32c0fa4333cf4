apiVersion: v1
kind: Secret
metadata:
  labels:
    package-operator.run/cache: 'True'
  name: orders-dsn
  namespace: default
stringData:
  dsn: postgres://orders:example-only@db.default.svc:5432/orders
type: Opaque
