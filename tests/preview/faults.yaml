---
# Each line that ends in a comment is to be reported, with those words.
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata:
  name: misspelt
spec:
  deletionPolicy: Keep  # error: spec.deletionPolicy must be one of Delete, Orphan
  suspnd: true  # error: spec.suspnd is not a known field: did you mean suspend?
  sources:
    - apiVersion: v1  # error: a source needs either name or selector
      kind: ConfigMap
      items: []
  template: "{kind: List, items: []}"
---
apiVersion: package-operator.run/v1alpha1
kind: ObjectTemplate
metadata:
  name: broken-syntax
spec:
  suspend: true
  sources:
    - apiVersion: v1  # note: ConfigMap elsewhere is not in the files
      kind: ConfigMap
      name: elsewhere
      items: []
  template: |
    apiVersion: v1
    kind: {{ "ConfigMap" | qoute }}  # error: did you mean quote?
---
apiVersion: watchbill.dev/v1alpha1
kind: ObjectTemplate
metadata:
  name: removed-api
spec:
  sources: []
  template: |  # error: use apiVersion networking.k8s.io/v1, in which a backend's serviceName became service.name
    {apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: web}}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: ring
spec:
  resources:
    - name: hen  # error: cycle, hen -> egg -> hen
      references: [{resource: egg}]
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: hen}}}
    - name: egg
      references: [{resource: hen}]
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: egg}}}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: entries
spec:
  resources:
    - name: settings
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}}
    - name: typo  # error: has no data.c
      references: [{name: value, resource: settings, path: data.c}]
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: typo}}}
    - name: later  # note: has no status.phase
      references: [{name: value, resource: settings, path: status.phase}]
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: later}}}
    - name: far  # error: may only use default
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: other}}}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: rival
spec:  # error: ConfigMap default/settings is also made by Bundle default/entries
  resources:
    - name: settings
      spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}}
---
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: parent
spec:
  resources:
    - name: probe
      spec:
        object:
          apiVersion: pingdom.k8s/v1alpha1
          kind: Checks
          metadata: {name: child}
          spec: {http: {name: Shop, hostname: shop.example.com}}  # error: in the Checks child that it makes: spec.http.res
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: probe
spec:
  hostname: shop.example.com  # error: spec.hostname is not a known field: indent it under
  http:
    name: Shop
    hostname: shop.example.com
    resolution: 5
    username: probe
    password: 73916482  # error: spec.http.password must be text: put it in quotes
---
apiVersion: pingdom.k8s/v1alpha1
kind: Check  # error: did you mean Checks?
metadata:
  name: singular
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: trial
spec:
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: tape  # error: persistentStoreType
      timezone: [UTC]  # error: spec.spinnakerConfig.config.timezone
