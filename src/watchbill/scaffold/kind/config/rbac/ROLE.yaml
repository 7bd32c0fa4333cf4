---
# The label adds these rules to the installed operator's ClusterRole, which already covers what a $kind makes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-$plural.$group
  labels:
    watchbill.dev/aggregate-to-operator: "true"
rules:
  # The last verbs let a Bundle or a template make resources of this kind.
  - apiGroups: [$group]
    resources: [$plural]
    verbs: [get, list, watch, patch, update, create, delete]
  - apiGroups: [$group]
    resources: [$plural/status, $plural/finalizers]
    verbs: [patch, update]
