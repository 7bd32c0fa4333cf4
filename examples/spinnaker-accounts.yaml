# Kubernetes accounts as resources of their own. Adding, changing or deleting
# one rolls Clouddriver and nothing else.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker-accounts
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerAccount
metadata:
  name: home
  namespace: spinnaker-accounts
spec:
  enabled: true
  type: Kubernetes
  permissions:
    READ: [developers, release-managers]
    WRITE: [release-managers]
  kubernetes:
    useServiceAccount: true
  settings:
    namespaces: [shop]
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: delivery
  namespace: spinnaker-accounts
spec:
  accounts:
    enabled: true
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: redis
