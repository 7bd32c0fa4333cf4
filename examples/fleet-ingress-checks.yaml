# An uptime check for every Ingress, in any namespace, that has the label uptime.example/check=true.
# Result: Checks default/storefront-uptime. If the Ingress is deleted and comes back within an hour, it is still the
# same Pingdom check, with its history.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: storefront
  namespace: default
  labels:
    uptime.example/check: "true"
  annotations:
    uptime.example/path: /healthz
spec:
  tls:
    - hosts: [storefront.example.com]
  rules:
    - host: storefront.example.com
---
apiVersion: package-operator.run/v1alpha1
kind: ClusterObjectTemplate
metadata:
  name: ingress-checks
spec:
  engine: jinja2
  pruneDelay: 1h
  forEach:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    namespaceSelector: {}
    selector:
      matchLabels:
        uptime.example/check: "true"
    outputKinds:
      - group: pingdom.k8s
        kind: Checks
  sources: []
  template: |
    {% set annotations = item.metadata.annotations | default({}) %}
    apiVersion: pingdom.k8s/v1alpha1
    kind: Checks
    metadata:
      name: {{ item.metadata.name }}-uptime
    spec:
      http:
        name: {{ item.metadata.namespace }}/{{ item.metadata.name }}
        ingressRef:
          name: {{ item.metadata.name | to_json }}
        url: {{ annotations['uptime.example/path'] | default('/') | to_json }}
        encryption: {{ item.spec.tls is defined }}
        resolution: 5
