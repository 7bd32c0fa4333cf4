---
apiVersion: v1
kind: ServiceAccount
{{ include "watchbill.metadata" (list . "watchbill") }}
{{- if .Values.rbac.createClusterRoles }}
{{- range (.Files.Get "files/cluster-roles.json" | mustFromJson).items }}
{{- $_ := set .metadata "labels" (merge (include "watchbill.labels" $ | fromYaml) (.metadata.labels | default dict)) }}
---
{{ toYaml . }}
{{- end }}
{{- /*
Helm deletes all ClusterRoles at once. Kubernetes' aggregation controller then sees the parts of watchbill-operator go,
writes the smaller sum, and so creates that role again. This hook has its name, so Helm deletes the role before its
parts, and then the hook's own empty copy. `lookup` finds nothing without a cluster, which keeps the copy out of
`helm template` and Argo CD, where it would be applied over the real role.
*/}}
{{- if lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" "cluster-admin" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-operator
  labels:
    {{- include "watchbill.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- end }}
{{- $bound := list "cluster-facts" }}
{{- if .Values.singleNamespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "watchbill.metadata" (list . "watchbill-operator") }}
{{ include "watchbill.binds" (list . "ClusterRole" "watchbill-operator") }}
{{- else }}
{{- $bound = append $bound "operator" }}
{{- end }}
{{- range $bound }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: watchbill:{{ $.Release.Namespace }}:{{ . }}
  labels:
    {{- include "watchbill.labels" $ | nindent 4 }}
{{ include "watchbill.binds" (list $ "ClusterRole" (print "watchbill-" .)) }}
{{- end }}
{{- with .Values.rbac.extraRules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill:{{ $.Release.Namespace }}:extra
  labels:
    {{- include "watchbill.labels" $ | nindent 4 }}
    watchbill.dev/aggregate-to-operator: "true"
rules: {{ toJson . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "watchbill.metadata" (list . "watchbill-leader-election") }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "watchbill.metadata" (list . "watchbill-leader-election") }}
{{ include "watchbill.binds" (list . "Role" "watchbill-leader-election") }}
