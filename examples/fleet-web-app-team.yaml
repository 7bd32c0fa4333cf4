# All that a team writes, once fleet-web-app-api.yaml is applied. It waits on its own object:
#   kubectl -n default wait --for=condition=Ready webapp/catalog
#   kubectl -n default get webapps
apiVersion: shop.example/v1
kind: WebApp
metadata:
  name: catalog
  namespace: default
spec:
  image: registry.k8s.io/pause:3.10
  replicas: 2
  host: catalog.example.com
  env:
    LOG_LEVEL: info
