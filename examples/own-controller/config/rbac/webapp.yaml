---
# The label adds these rules to the installed operator's ClusterRole, which already covers what a WebApp makes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-webapps.example.com
  labels:
    watchbill.dev/aggregate-to-operator: "true"
rules:
  # The last verbs let a Bundle or a template make resources of this kind.
  - apiGroups: [example.com]
    resources: [webapps]
    verbs: [get, list, watch, patch, update, create, delete]
  - apiGroups: [example.com]
    resources: [webapps/status, webapps/finalizers]
    verbs: [patch, update]
