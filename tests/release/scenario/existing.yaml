# What is in the namespace before any resource: sources, and objects that the resources adopt.
---
apiVersion: v1
kind: ConfigMap
metadata: {name: database, labels: {publish: "true"}}
data: {host: db.example.com, port: "5432"}
---
apiVersion: v1
kind: Secret
metadata: {name: credentials}
stringData: {password: example-only, api-key: example-key, token: sandbox-team}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: admin}
spec:
  rules: [{host: admin.example.com}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: deployer}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [services, services/status], verbs: [get, list, watch, patch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [package-operator.run], resources: [objecttemplates], verbs: [get, list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}
subjects: [{kind: ServiceAccount, name: deployer}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: legacy-settings}
data: {mode: manual, note: set by hand}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: legacy-files}
data: {app.ini: "[app]"}
---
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
