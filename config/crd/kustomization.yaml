---
# Written by `make generate` from config/crd/schemas.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/package-operator.run_clusterobjecttemplates.yaml
  - bases/package-operator.run_objecttemplates.yaml
  - bases/pingdom.k8s_checks.yaml
  - bases/smith.atlassian.com_bundles.yaml
  - bases/spinnaker.io_spinnakeraccounts.yaml
  - bases/spinnaker.io_spinnakerservices.yaml
  - bases/watchbill.dev_clusterbundles.yaml
