---
apiVersion: $group/$version
kind: $kind
metadata:
  name: $sample
spec:
  image: nginx:1.27
  port: 80
  env:
    GREETING: Welcome
