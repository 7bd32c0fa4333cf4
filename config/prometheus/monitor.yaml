---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: watchbill
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: watchbill
  # With honorLabels, a resource's series keeps the resource's namespace and not the operator's.
  endpoints:
    - {port: metrics, honorLabels: true}
    - {port: watch-metrics, honorLabels: true}
