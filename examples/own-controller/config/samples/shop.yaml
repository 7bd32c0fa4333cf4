---
apiVersion: example.com/v1
kind: WebApp
metadata:
  name: shop
spec:
  image: registry.example.com/shop:1.4
  port: 8080
  env:
    GREETING: Welcome
