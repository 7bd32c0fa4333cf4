---
# The Deployment waits for its ConfigMap and Secret, and the Service waits until the Deployment is ready.
# Change "mode" or "token" and the pods roll. Change "unused" and they do not.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: ledger
spec:
  resources:
  - name: config
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ledger-config
        data:
          mode: fast
  - name: credentials
    spec:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          name: ledger-credentials
        type: Opaque
        stringData:
          token: t0
          unused: not-part-of-the-checksum
  - name: web
    references:
    - name: configName
      resource: config
      path: metadata.name
    - resource: credentials
    spec:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ledger-web
        spec:
          replicas: 2
          selector:
            matchLabels:
              app: ledger-web
          template:
            metadata:
              labels:
                app: ledger-web
            spec:
              containers:
              - name: web
                image: registry.k8s.io/pause:3.10
                ports:
                - name: http
                  containerPort: 8443
                envFrom:
                - configMapRef:
                    name: "!{configName}"
                env:
                - name: LEDGER_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: ledger-credentials
                      key: token
  - name: service
    references:
    - name: podLabels
      resource: web
      path: spec.selector.matchLabels
    - name: httpPort
      resource: web
      path: spec.template.spec.containers[0].ports[?(@.name=="http")].containerPort
    spec:
      object:
        apiVersion: v1
        kind: Service
        metadata:
          name: ledger
        spec:
          selector: "!{podLabels}"
          ports:
          - port: 443
            targetPort: "!{httpPort}" # becomes the integer 8443
