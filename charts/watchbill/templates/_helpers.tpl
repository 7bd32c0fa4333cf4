{{- define "watchbill.labels" -}}
app.kubernetes.io/name: watchbill
app.kubernetes.io/component: operator
{{- end }}

{{/* The metadata of a namespaced object. Takes the root and the object's name. */}}
{{- define "watchbill.metadata" -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels:
    {{- include "watchbill.labels" . | nindent 4 }}
{{- end }}

{{/* The rest of a binding to the operator's account. Takes the root, and the role's kind and name. */}}
{{- define "watchbill.binds" -}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 1 }}
  name: {{ index . 2 }}
subjects:
  - kind: ServiceAccount
    name: watchbill
    namespace: {{ (first .).Release.Namespace | quote }}
{{- end }}

{{/* Every container's environment, as JSON. */}}
{{- define "watchbill.settings" -}}
{{- $settings := dict "PINGDOM_API_TOKEN_FILE" "/var/run/secrets/watchbill/pingdom/token" }}
{{- if .Values.singleNamespace }}
{{- $_ := set $settings "WATCHBILL_ALLOW_OPERATOR_NAMESPACE" "true" }}
{{- end }}
{{- range $name, $value := .Values.settings }}
{{- $_ := set $settings $name (toString $value) }}
{{- end }}
{{- with .Values.disabledKinds }}
{{- $_ := set $settings "WATCHBILL_DISABLED_KINDS" (join "," .) }}
{{- end }}
{{- if ne .Values.templateGroup "package-operator.run" }}
{{- $_ := set $settings "WATCHBILL_TEMPLATE_GROUP" .Values.templateGroup }}
{{- end }}
{{- /* With --reuse-values from a release before this value, it is absent. */}}
{{- if eq (toString .Values.admissionPolicy) "false" }}
{{- $_ := set $settings "WATCHBILL_ADMISSION_POLICY" "false" }}
{{- end }}
{{- if hasKey $settings "PINGDOM_API_TOKEN" }}
{{- fail "settings are kept in a ConfigMap: put the token in the Secret watchbill-pingdom instead" }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* What the containers have in common. Takes root, selector, and the name of the container's health port. */}}
{{- define "watchbill.container" -}}
image: {{ required "set image to the one that you built from the Dockerfile" .root.Values.image | quote }}
envFrom:
  - configMapRef: {name: watchbill-settings}
{{- if or .root.Values.singleNamespace .selector }}
env:
  {{- if .root.Values.singleNamespace }}
  - {name: WATCH_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
  {{- end }}
  {{- with .selector }}
  - {name: WATCHBILL_LABEL_SELECTOR, value: {{ quote . }}}
  {{- end }}
{{- end }}
startupProbe:
  httpGet: {path: /healthz, port: {{ .health }}}
  periodSeconds: 2
  failureThreshold: 60
livenessProbe:
  httpGet: {path: /healthz, port: {{ .health }}}
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /readyz, port: {{ .health }}}
  timeoutSeconds: 5
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
