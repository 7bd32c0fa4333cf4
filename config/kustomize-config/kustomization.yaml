---
# Add this folder to `components` in a kustomization of yours. See docs/gitops.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - references
configurations:
  - pods.yaml
