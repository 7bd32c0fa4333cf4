---
# Confines the operator to its own namespace. Outside it, only watchbill-cluster-facts is left.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: watchbill-settings
    behavior: merge
    literals:
      - WATCHBILL_ALLOW_OPERATOR_NAMESPACE=true
configurations:
  - namespace_fields.yaml
patches:
  - target: {kind: ValidatingAdmissionPolicyBinding}
    patch: |
      - op: add
        path: /spec/matchResources
        value:
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: watchbill-system}}
          # A namespace selector lets every cluster-scoped object through, and this install serves none.
          excludeResourceRules: [{apiGroups: ["*"], resources: ["*"], apiVersions: ["*"], operations: ["*"], scope: Cluster}]
  - target: {kind: ClusterRoleBinding, name: "watchbill:watchbill-system:operator"}
    options: {allowKindChange: true, allowNameChange: true}
    patch: |
      - {op: replace, path: /kind, value: RoleBinding}
      - {op: replace, path: /metadata/name, value: watchbill-operator}
      - {op: add, path: /metadata/namespace, value: watchbill-system}
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: watchbill
      spec:
        template:
          spec:
            containers:
              - name: manager
                env:
                  - {name: WATCH_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
              - name: watch
                env:
                  - {name: WATCH_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
