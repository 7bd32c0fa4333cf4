---
# The recorder removes the first entry, whose claim is then held, and writes the shared field.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: vault}
spec:
  resources:
    - name: claim
      spec:
        object:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: vault}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
    - name: settings
      spec:
        object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: vault-settings, annotations: {watchbill.dev/shared-fields: data.sealed}}
          data: {sealed: "yes"}
---
apiVersion: watchbill.dev/v1alpha1
kind: ClusterBundle
metadata: {name: upgrade-addon-part}
spec:
  partOf: upgrade-addon
  resources:
    - name: second
      references: [{resource: first}]
      spec:
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: addon-second, namespace: $NAMESPACE}}
---
apiVersion: watchbill.dev/v1alpha1
kind: ClusterBundle
metadata: {name: upgrade-addon}
spec:
  parts: [upgrade-addon-part]
  resources:
    - name: first
      spec:
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: addon-first, namespace: $NAMESPACE}}
