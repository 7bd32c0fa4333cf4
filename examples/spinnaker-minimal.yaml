# The smallest useful install: eight Deployments and no outside dependency.
# Pipelines live in the bundled Redis, which has no volume: for trials only.
# Reach it by forwarding spin-deck:9000 and spin-gate:8084 to localhost.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker-trial
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: trial
  namespace: spinnaker-trial
spec:
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: redis
