apiVersion: v1
kind: ServiceAccount
metadata:
  name: reports-runner
  namespace: default
---
apiVersion: v1
data:
  cursor: '17'
kind: ConfigMap
metadata:
  name: reports-scratch
  namespace: default
---
apiVersion: v1
data:
  writtenBy: reports-runner
kind: ConfigMap
metadata:
  annotations:
    smith.atlassian.com/deletionDelay: 1m30s
  name: reports-archive
  namespace: default
