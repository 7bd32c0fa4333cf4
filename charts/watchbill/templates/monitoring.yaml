---
apiVersion: v1
kind: Service
{{ include "watchbill.metadata" (list . "watchbill-metrics") }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: watchbill
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}
    {{- if eq .Values.runtime "stock" }}
    - {name: watch-metrics, port: 8444, targetPort: watch-metrics}
    {{- end }}
{{- if .Values.monitoring.enabled }}
{{- $common := include "watchbill.metadata" (list . "watchbill") | fromYaml }}
{{- $_ := merge $common.metadata.labels .Values.monitoring.labels }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ toYaml $common }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: watchbill
  endpoints:
    - {port: metrics, honorLabels: true}
    - {port: watch-metrics, honorLabels: true}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ toYaml $common }}
spec: {{ .Files.Get "files/alerts.json" }}
{{- end }}
