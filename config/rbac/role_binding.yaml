---
# The names hold the operator's namespace, so that installs in several namespaces can share the ClusterRoles.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: watchbill:watchbill-system:operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: watchbill-operator
subjects:
  - kind: ServiceAccount
    name: watchbill
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: watchbill:watchbill-system:cluster-facts
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: watchbill-cluster-facts
subjects:
  - kind: ServiceAccount
    name: watchbill
