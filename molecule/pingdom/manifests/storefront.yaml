---
apiVersion: v1
kind: Secret
metadata:
  name: pingdom
stringData:
  token: sandbox-molecule
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: storefront
spec:
  tokenSecretRef:
    name: pingdom
    key: token
  http:
    name: Storefront
    hostname: shop.example.com
    resolution: 1
    encryption: true
    shouldcontain: "{{ 1 + 1 }}"
    tags: web,shop
    teams: [On-call]
