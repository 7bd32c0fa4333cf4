---
# The operator under the stock runtime, for all namespaces. The CRDs are apart, in ../crd.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: watchbill-system
labels:
  - pairs:
      app.kubernetes.io/name: watchbill
      app.kubernetes.io/component: operator
resources:
  - namespace.yaml
  - ../rbac
  - ../admission
  - ../manager
