---
# For clusters that have the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: watchbill-system
labels:
  - pairs:
      app.kubernetes.io/name: watchbill
      app.kubernetes.io/component: operator
resources:
  - monitor.yaml
  - alerts.yaml
