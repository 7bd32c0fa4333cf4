apiVersion: v1
data:
  currency: SEK
  region: eu-north
kind: ConfigMap
metadata:
  name: shop-locale
  namespace: default
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-token
  namespace: default
stringData:
  token: example-only
type: Opaque
---
apiVersion: v1
data:
  origin: shop-locale
  region: eu-north
kind: ConfigMap
metadata:
  name: shop-client
  namespace: default
---
apiVersion: v1
data:
  currency: SEK
  region: eu-north
kind: ConfigMap
metadata:
  name: shop-mirror
  namespace: default
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-token-copy
  namespace: default
stringData:
  token: example-only
type: Opaque
