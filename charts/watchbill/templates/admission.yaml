{{- $settings := include "watchbill.settings" . | mustFromJson }}
{{- if and (ne (get $settings "WATCHBILL_ADMISSION_POLICY") "false") (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) }}
{{- $name := print "authors." .Release.Namespace ".watchbill.dev" }}
{{- $policy := .Files.Get "files/admission-policy.json" | mustFromJson }}
{{- $_ := set (first $policy.variables) "expression" (get $settings "WATCHBILL_DEFAULT_SERVICE_ACCOUNT" | toJson) }}
{{- /* Other kinds and namespaces may belong to another controller, or to another install. */}}
{{- $disabled := get $settings "WATCHBILL_DISABLED_KINDS" | lower | nospace | splitList "," }}
{{- $templateGroup := get $settings "WATCHBILL_TEMPLATE_GROUP" | default "package-operator.run" }}
{{- $rules := list }}
{{- range $policy.matchConstraints.resourceRules }}
{{- $plural := first .resources }}
{{- $isDisabled := or (has $plural $disabled) (has (trimSuffix "s" $plural) $disabled) }}
{{- if not (or $isDisabled (and (hasSuffix "templates" $plural) (ne (first .apiGroups) $templateGroup))) }}
{{- $rules = append $rules . }}
{{- end }}
{{- end }}
{{- $_ := set $policy.matchConstraints "resourceRules" $rules }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "watchbill.labels" . | nindent 4 }}
spec:
  {{- toYaml $policy | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "watchbill.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  {{- $namespaces := get $settings "WATCH_NAMESPACE" | nospace | splitList "," | compact }}
  {{- if .Values.singleNamespace }}
  matchResources:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ quote .Release.Namespace }}}}
    excludeResourceRules: [{apiGroups: ["*"], resources: ["*"], apiVersions: ["*"], operations: ["*"], scope: Cluster}]
  {{- else if $namespaces }}
  matchResources:
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: {{ toJson $namespaces }}}]}
  {{- end }}
{{- end }}
