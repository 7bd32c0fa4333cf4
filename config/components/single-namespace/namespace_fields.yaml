---
# Makes an overlay's `namespace` move the admission policy's binding too.
namespace:
  - kind: ValidatingAdmissionPolicyBinding
    path: spec/matchResources/namespaceSelector/matchLabels/kubernetes.io\/metadata.name
