apiVersion: v1
kind: Secret
metadata:
  name: kiosk-environment
  namespace: default
stringData:
  PGPASSWORD: example-only
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    smith.atlassian.com/LastAppliedReplicas: '1'
  name: kiosk
  namespace: default
spec:
  replicas: 1
  selector:
    matchLabels:
      app: kiosk
  template:
    metadata:
      annotations:
        smith.atlassian.com/envRefHash: 429ac3c68b91d5c9ce3d51431b30db16031c9081b2a6c69b65ac3fb1b4d87527
      labels:
        app: kiosk
    spec:
      containers:
      - envFrom:
        - secretRef:
            name: kiosk-environment
        image: registry.k8s.io/pause:3.10
        name: web
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: kiosk
  namespace: default
spec:
  http:
    hostname: kiosk.example.com
    name: Kiosk
    resolution: 5
