---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: app}
spec:
  sources:
    - {apiVersion: v1, kind: ConfigMap, name: database, items: [{key: .data, destination: .db}]}
    - {apiVersion: v1, kind: Secret, name: credentials, items: [{key: .data.password, destination: .password}]}
    - {apiVersion: v1, kind: ConfigMap, name: absent, optional: true, items: [{key: .data, destination: .extra}]}
  template: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec:
      selector: {matchLabels: {app: app}}
      template:
        metadata:
          labels: {app: app}
          annotations: {database: {{ .config.db | toJson | sha256sum | quote }}}
        spec:
          containers: [{name: app, image: "example.invalid/app:1"}]
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: app-dsn}
    stringData:
      dsn: {{ printf "postgres://app:%s@%s/app" (b64dec .config.password) .config.db.host | quote }}
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: published}
spec:
  engine: jinja2
  deletionPolicy: Orphan
  serviceAccountName: deployer
  sources:
    - apiVersion: v1
      kind: ConfigMap
      selector: {matchLabels: {publish: "true"}}
      items: [{key: .data.host, destination: .hosts}]
  template: |
    kind: List
    items:
    {% for name, host in config.hosts.items() %}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: {{ name }}-host}, data: {host: {{ host | to_json }}}}
    {% endfor %}
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: adopter}
spec:
  adopt: true
  sources: []
  template: "{apiVersion: v1, kind: ConfigMap, metadata: {name: legacy-settings}, data: {mode: managed}}"
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: suspended}
spec:
  sources: []
  template: "{apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, data: {edition: first}}"
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: broken}
spec:
  sources: []
  template: "{apiVersion: v1, kind: ConfigMap, metadata: {name: last-good}, data: {edition: first}}"
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: observed, annotations: {watchbill.dev/observe-only: "true"}}
spec:
  sources: []
  template: "{apiVersion: v1, kind: ConfigMap, metadata: {name: never-made}}"
---
apiVersion: package-operator.run/v1alpha1
kind: ClusterObjectTemplate
metadata: {name: upgrade-facts}
spec:
  sources:
    - {apiVersion: v1, kind: ConfigMap, namespace: $NAMESPACE, name: database, items: [{key: .data.port, destination: .port}]}
  template: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: facts, namespace: $NAMESPACE}, data: {port: {{ quote .config.port }}}}
---
# The recorder drops the second output, which then waits for the delay.
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: shrinking}
spec:
  pruneDelay: 99999h99999h99999h99999h99999h
  sources: []
  template: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: still-wanted}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: unwanted}}
---
# Past 600 objects, the read set has a digest in place of their names.
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata: {name: many}
spec:
  sources: []
  template: |
    {{ range until 601 }}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: part-{{ . }}}, data: {edition: first}}
    {{ end }}
