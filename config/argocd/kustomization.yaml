---
# Adds health checks to Argo CD's ConfigMap, and leaves its other keys alone:
#   kubectl apply --server-side --field-manager=watchbill-health -k config/argocd
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
generatorOptions:
  disableNameSuffixHash: true
configMapGenerator:
  - name: argocd-cm
    files:
      - resource.customizations.health.package-operator.run_ClusterObjectTemplate=health.lua
      - resource.customizations.health.package-operator.run_ObjectTemplate=health.lua
      - resource.customizations.health.pingdom.k8s_Checks=health.lua
      - resource.customizations.health.smith.atlassian.com_Bundle=health.lua
      - resource.customizations.health.spinnaker.io_SpinnakerAccount=health.lua
      - resource.customizations.health.spinnaker.io_SpinnakerService=health.lua
      - resource.customizations.health.watchbill.dev_ClusterBundle=health.lua
      - resource.customizations.health.watchbill.dev_ClusterObjectTemplate=health.lua
      - resource.customizations.health.watchbill.dev_ObjectTemplate=health.lua
