---
# The sum of every ClusterRole that has this label. To grant another kind, add a ClusterRole of your own with it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-operator
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        watchbill.dev/aggregate-to-operator: "true"
---
# What the operator needs whatever its resources ask for.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-controllers
  labels:
    watchbill.dev/aggregate-to-operator: "true"
rules:
  # Patches carry finalizers and wake-ups. One resource can also be the output of another.
  - apiGroups: &groups [package-operator.run, pingdom.k8s, smith.atlassian.com, spinnaker.io, watchbill.dev]
    resources: [bundles, checks, clusterbundles, clusterobjecttemplates, objecttemplates, spinnakeraccounts, spinnakerservices]
    verbs: [get, list, watch, create, update, patch, delete]
  # Some clusters ask for `finalizers` before an owner reference may block its owner's deletion.
  - apiGroups: *groups
    resources:
      - bundles/finalizers
      - bundles/status
      - checks/finalizers
      - checks/status
      - clusterbundles/finalizers
      - clusterbundles/status
      - clusterobjecttemplates/finalizers
      - clusterobjecttemplates/status
      - objecttemplates/finalizers
      - objecttemplates/status
      - spinnakeraccounts/finalizers
      - spinnakeraccounts/status
      - spinnakerservices/finalizers
      - spinnakerservices/status
    verbs: [get, update, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # Markers, which remember that a resource or a member was deleted with --cascade=orphan.
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list, create, delete]
  # For spec.serviceAccountName and spec.serviceAccount. Users and groups cannot be impersonated.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [impersonate]
---
# What a resource without an account may read and make. With an account, the operator only watches these.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-workloads
  labels:
    watchbill.dev/aggregate-to-operator: "true"
rules:
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, secrets, serviceaccounts, services]
    verbs: &manage [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: *manage
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: *manage
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: *manage
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: *manage
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: *manage
  - apiGroups: [servicecatalog.k8s.io]
    resources: [servicebindings, serviceinstances]
    verbs: *manage
  # A Bundle's objects own those that depend on them.
  - apiGroups: ["", apps, autoscaling, batch, networking.k8s.io, policy, servicecatalog.k8s.io]
    resources: ["*/finalizers"]
    verbs: [update]
  # To say why a rollout is stuck.
  - apiGroups: [""]
    resources: [pods]
    verbs: &read [get, list, watch]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: *read
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # To notice drift in those that a resource makes with its own account.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: *read
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingwebhookconfigurations
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
    verbs: *read
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: *read
---
# Facts about the cluster. An operator that is confined to one namespace reads these too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-cluster-facts
rules:
  # Whether a namespace is being deleted, and the UID of kube-system, which tags Pingdom checks.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: &read [get, list, watch]
  # How a Bundle judges custom resources, volume claims and service instances.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: *read
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: *read
  - apiGroups: [servicecatalog.k8s.io]
    resources: [clusterserviceclasses, clusterserviceplans]
    verbs: *read
  # A template's .environment on OpenShift and HyperShift.
  - apiGroups: [config.openshift.io]
    resources: [clusterversions, proxies]
    verbs: *read
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters]
    verbs: *read
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [osd-cluster-metadata]
    verbs: [get]
