apiVersion: v1
data:
  mode: fast
kind: ConfigMap
metadata:
  name: ledger-config
  namespace: default
---
apiVersion: v1
kind: Secret
metadata:
  name: ledger-credentials
  namespace: default
stringData:
  token: t0
  unused: not-part-of-the-checksum
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    smith.atlassian.com/LastAppliedReplicas: '2'
  name: ledger-web
  namespace: default
spec:
  replicas: 2
  selector:
    matchLabels:
      app: ledger-web
  template:
    metadata:
      annotations:
        smith.atlassian.com/envRefHash: a74c684b510bb0a993861be36bace62d230fbae9d4d8c6f0c7fb0631ddd7361c
      labels:
        app: ledger-web
    spec:
      containers:
      - env:
        - name: LEDGER_TOKEN
          valueFrom:
            secretKeyRef:
              key: token
              name: ledger-credentials
        envFrom:
        - configMapRef:
            name: ledger-config
        image: registry.k8s.io/pause:3.10
        name: web
        ports:
        - containerPort: 8443
          name: http
---
apiVersion: v1
kind: Service
metadata:
  name: ledger
  namespace: default
spec:
  ports:
  - port: 443
    targetPort: 8443
  selector:
    app: ledger-web
