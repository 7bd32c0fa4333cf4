---
# The component above this one, without the pod specs inside Bundles. Use it if a Bundle holds an ObjectTemplate.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - names.yaml
