---
apiVersion: v1
kind: Namespace
metadata:
  name: watchbill-system
  # It may hold more than the operator.
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
