# For the SpinnakerService of examples/spinnaker-production.yaml, which the recorder adds.
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerAccount
metadata: {name: staging}
spec:
  enabled: true
  type: Kubernetes
  permissions:
    READ: [developers, release-managers]
    WRITE: [release-managers]
  kubernetes: {useServiceAccount: true}
  settings: {namespaces: [shop]}
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerAccount
metadata: {name: storefront-us}
spec:
  enabled: true
  type: Kubernetes
  permissions:
    READ: [developers]
    WRITE: [release-managers]
  kubernetes:
    kubeconfigSecret: {name: prod-credentials, key: storefront-eu.kubeconfig}
