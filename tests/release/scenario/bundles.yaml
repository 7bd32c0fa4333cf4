---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: shop}
spec:
  interpolate: true
  resources:
    - name: credentials
      readyWhen: has(self.data.password)
      spec:
        reference: {apiVersion: v1, kind: Secret, name: credentials}
    - name: environment
      references: [{resource: credentials}]
      spec:
        plugin:
          name: reshape-secret
          objectName: shop-environment
          spec: {sources: [{resource: credentials, keys: {PGPASSWORD: password}}]}
    - name: settings
      spec:
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop-settings}, data: {mode: fast, shop.ini: "[shop]"}}
    - name: migrate
      references: [{resource: environment}]
      recreate: true
      spec:
        object:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: shop-migrate}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: migrate, image: "example.invalid/shop:1", envFrom: [{secretRef: {name: shop-environment}}]}]
    - name: web
      references: [{resource: migrate}, {resource: settings}, {name: secret, resource: environment, path: metadata.name}]
      spec:
        object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: shop}
          spec:
            replicas: 2
            selector: {matchLabels: {app: shop}}
            template:
              metadata: {labels: {app: shop}}
              spec:
                containers:
                  - name: web
                    image: example.invalid/shop:1
                    envFrom: [{secretRef: {name: "!{secret}"}}]
                    env: [{name: MODE, valueFrom: {configMapKeyRef: {name: shop-settings, key: mode}}}]
                    volumeMounts: [{name: settings, mountPath: /etc/shop}]
                volumes: [{name: settings, configMap: {name: shop-settings}}]
    - name: cache
      spec:
        object:
          apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: shop-cache}
          spec:
            serviceName: shop
            selector: {matchLabels: {app: shop-cache}}
            template:
              metadata: {labels: {app: shop-cache}}
              spec:
                containers: [{name: cache, image: "example.invalid/cache:1", envFrom: [{configMapRef: {name: database}}]}]
    - name: service
      references: [{name: labels, resource: web, path: spec.selector.matchLabels}]
      spec:
        object: {apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {selector: "!{labels}", ports: [{port: 80}]}}
    - name: address
      references: [{resource: service}]
      spec:
        plugin: {name: address, objectName: shop-address, spec: {service: service}}
    - name: uptime
      references: [{name: app, resource: service, path: metadata.name}]
      spec:
        object:
          apiVersion: pingdom.k8s/v1alpha1
          kind: Checks
          metadata: {name: shop}
          spec:
            http: {name: Shop, hostname: "!{app}.example.com", resolution: 5}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: legacy}
spec:
  adopt: true
  deletionPolicy: Orphan
  resources:
    - name: web
      spec:
        object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: legacy}
          spec:
            selector: {matchLabels: {app: legacy}}
            template:
              metadata: {labels: {app: legacy}}
              spec:
                containers: [{name: app, image: "example.invalid/legacy:1", volumeMounts: [{name: files, mountPath: /etc/app}]}]
                volumes: [{name: files, configMap: {name: legacy-files}}]
---
# The recorder removes the first entry. The delay is 50 years, so that the recording stays valid.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: reports}
spec:
  serviceAccountName: deployer
  resources:
    - name: archive
      spec:
        object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: reports-archive, annotations: {smith.atlassian.com/deletionDelay: 438000h}}
    - name: nested
      spec:
        object:
          apiVersion: package-operator.run/v1alpha1
          kind: ObjectTemplate
          metadata: {name: nested}
          spec:
            sources: []
            template: "{apiVersion: v1, kind: ConfigMap, metadata: {name: nested}}"
---
# The recorder deletes this Bundle, which then waits for the delay.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: leaving}
spec:
  resources:
    - name: data
      spec:
        object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: leaving-data, annotations: {smith.atlassian.com/deletionDelay: 438000h}}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: store}
spec:
  resources:
    - name: login
      spec:
        plugin:
          name: generate-secret
          objectName: store-login
          spec:
            keys:
              password: {length: 32}
              pin: {length: 6, alphabet: "0123456789", rotate: first}
    - name: data
      spec:
        object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: store-data, annotations: {helm.sh/resource-policy: keep}}
    - name: schema
      references: [{resource: login}]
      spec:
        object:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: store-schema}
          spec:
            ttlSecondsAfterFinished: 0
            template:
              spec:
                restartPolicy: Never
                containers: [{name: schema, image: "example.invalid/store:1", envFrom: [{secretRef: {name: store-login}}]}]
    - name: seed
      references: [{resource: schema}]
      spec:
        object:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: store-seed}
          spec:
            ttlSecondsAfterFinished: 2000000000
            template:
              spec:
                restartPolicy: Never
                containers: [{name: seed, image: "example.invalid/store:1"}]
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata: {name: failed}
spec:
  resources:
    - name: import
      spec:
        object:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: failed-import}
          spec:
            ttlSecondsAfterFinished: 0
            backoffLimit: 0
            template:
              spec:
                restartPolicy: Never
                containers: [{name: import, image: "example.invalid/import:failed"}]
