---
# For people. Neither is bound, or added to `edit` and `view`: a spec can hold secrets, and without the
# admission policy an author can use the operator's rights in their namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-author
rules:
  - apiGroups: [package-operator.run, pingdom.k8s, smith.atlassian.com, spinnaker.io, watchbill.dev]
    resources: [bundles, checks, objecttemplates, spinnakeraccounts, spinnakerservices]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-viewer
rules:
  - apiGroups: [package-operator.run, pingdom.k8s, smith.atlassian.com, spinnaker.io, watchbill.dev]
    resources: [bundles, checks, objecttemplates, spinnakeraccounts, spinnakerservices]
    verbs: [get, list, watch]
