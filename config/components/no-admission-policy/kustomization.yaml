---
# For Kubernetes before 1.30, which does not serve ValidatingAdmissionPolicies.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: admissionregistration.k8s.io, labelSelector: app.kubernetes.io/name=watchbill}
    patch: |
      $patch: delete
      kind: Any
      metadata: {name: any}
