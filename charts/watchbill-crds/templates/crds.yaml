{{- range $path, $_ := .Files.Glob "files/*.json" }}
{{- $crd := $.Files.Get $path | mustFromJson }}
{{- if and (eq $crd.spec.group "package-operator.run") (ne $crd.spec.group $.Values.templateGroup) }}
{{- $_ := set $crd.spec "group" $.Values.templateGroup }}
{{- $_ := set $crd.metadata "name" (printf "%s.%s" $crd.spec.names.plural $crd.spec.group) }}
{{- $_ := unset $crd.spec.names "shortNames" }}
{{- end }}
{{- if not (has $crd.spec.names.kind $.Values.disabledKinds) }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
