---
apiVersion: v1
kind: Service
metadata:
  name: watchbill-metrics
spec:
  clusterIP: None
  # A pod that is not ready is the one whose metrics are wanted.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: watchbill
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}
    - {name: watch-metrics, port: 8444, targetPort: watch-metrics}
