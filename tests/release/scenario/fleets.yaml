---
apiVersion: v1
kind: ConfigMap
metadata: {name: team-red, labels: {team: "true"}}
data: {size: small}
---
# The recorder deletes this member. Its outputs then wait for the delay, which is over 50 years.
apiVersion: v1
kind: ConfigMap
metadata: {name: team-blue, labels: {team: "true"}}
data: {size: small}
---
# The recorder removes this member's size. It then fails, and keeps its outputs.
apiVersion: v1
kind: ConfigMap
metadata: {name: team-green, labels: {team: "true"}}
data: {size: large, note: fails later}
---
apiVersion: package-operator.run/v1alpha1
kind: ClusterObjectTemplate
metadata: {name: upgrade-teams}
spec:
  forEach: {apiVersion: v1, kind: ConfigMap, namespace: $NAMESPACE, selector: {matchLabels: {team: "true"}}}
  pruneDelay: 99999h99999h99999h99999h99999h
  sources: []
  template: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ printf "%s-quota" .item.metadata.name | quote }}}
    data: {size: {{ quote .item.data.size }}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ printf "%s-data" .item.metadata.name | quote }}
      annotations: {watchbill.dev/deletion-policy: Orphan}
---
apiVersion: v1
kind: Service
metadata: {name: orders, labels: {site: "true"}}
spec: {type: ExternalName, externalName: orders.example.com}
---
apiVersion: v1
kind: Service
metadata: {name: billing, labels: {site: "true"}}
spec: {type: ExternalName, externalName: billing.example.com}
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: sites}
spec:
  serviceAccountName: deployer
  forEach: {apiVersion: v1, kind: Service, selector: {matchLabels: {site: "true"}}, reportStatus: true}
  sources: []
  template: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ printf "%s-site" .item.metadata.name | quote }}}
    data: {host: {{ quote .item.spec.externalName }}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: {{ printf "%s-setup" .item.metadata.name | quote }}}
    spec:
      ttlSecondsAfterFinished: 0
      template:
        spec:
          restartPolicy: Never
          containers: [{name: setup, image: "example.invalid/setup:1"}]
