apiVersion: v1
data:
  clusterVersion: v1.34.0
  logLevel: info
kind: ConfigMap
metadata:
  labels:
    package-operator.run/cache: 'True'
  name: shop-settings
  namespace: default
