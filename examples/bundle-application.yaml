---
# An application and, once it is up, its uptime check. The Secret stands for one that someone else provides.
apiVersion: v1
kind: Secret
metadata:
  name: kiosk-database
stringData:
  password: example-only
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: kiosk
spec:
  interpolate: true
  resources:
    - name: database
      readyWhen: has(self.data.password)
      spec:
        reference: {apiVersion: v1, kind: Secret, name: kiosk-database}
    - name: environment
      references:
        - resource: database
      spec:
        plugin:
          name: reshape-secret
          objectName: kiosk-environment
          spec:
            sources:
              - {resource: database, keys: {PGPASSWORD: password}}
    - name: web
      references:
        - {name: secret, resource: environment, path: metadata.name}
      spec:
        object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: kiosk}
          spec:
            selector:
              matchLabels: {app: kiosk}
            template:
              metadata:
                labels: {app: kiosk}
              spec:
                containers:
                  - name: web
                    image: registry.k8s.io/pause:3.10
                    envFrom:
                      - secretRef: {name: "!{secret}"}
    - name: uptime
      references:
        - {name: app, resource: web, path: metadata.name}
      spec:
        object:
          apiVersion: pingdom.k8s/v1alpha1
          kind: Checks
          metadata: {name: kiosk}
          spec:
            http:
              name: Kiosk
              hostname: "!{app}.example.com"
              resolution: 5
