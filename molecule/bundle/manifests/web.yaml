---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: web
spec:
  resources:
    - name: service
      references:
        - {name: labels, resource: deployment, path: spec.selector.matchLabels}
      spec:
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: web}
          spec:
            selector: "!{labels}"
            ports: [{port: 80}]
    - name: deployment
      references:
        - {name: secret, resource: environment, path: metadata.name}
      spec:
        object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            selector:
              matchLabels: {app: web}
            template:
              metadata:
                labels: {app: web}
              spec:
                containers:
                  - name: web
                    image: registry.k8s.io/pause:3.10
                    envFrom:
                      - secretRef: {name: "!{secret}"}
    - name: environment
      references:
        - resource: settings
      spec:
        plugin:
          name: reshape-secret
          objectName: web-environment
          spec:
            sources:
              - {resource: settings, keys: {GREETING: greeting}}
    - name: settings
      spec:
        object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: web-settings}
          data: {greeting: ahoy}
