# A platform API. A team writes a WebApp of a few lines, and gets a Bundle: a generated session key, a Deployment, a
# Service and, if it has a host, an Ingress and an uptime check.
# The platform team applies this file once. fleet-web-app-team.yaml is what a team then writes.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: webapps.shop.example
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: WebApp, plural: webapps}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: URL, type: string, jsonPath: .status.url}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image: {type: string}
                replicas: {type: integer, minimum: 0, maximum: 10, default: 1}
                host: {type: string, format: hostname}
                env:
                  type: object
                  additionalProperties: {type: string}
            status:
              type: object
              properties:
                url: {type: string}
                observedGeneration: {type: integer}
                conditions:
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
# Lets the operator read WebApps and write their status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: watchbill-webapps
  labels:
    watchbill.dev/aggregate-to-operator: "true"
rules:
  - apiGroups: [shop.example]
    resources: [webapps]
    verbs: [get, list, watch]
  - apiGroups: [shop.example]
    resources: [webapps/status]
    verbs: [patch]
---
apiVersion: package-operator.run/v1alpha1
kind: ClusterObjectTemplate
metadata:
  name: web-apps
spec:
  engine: jinja2
  forEach:
    apiVersion: shop.example/v1
    kind: WebApp
    namespaceSelector: {}
    outputKinds:
      - group: smith.atlassian.com
        kind: Bundle
    reportStatus: true
    statusTemplate: |
      {% set made = outputs.Bundle[item.metadata.name].spec.resources | items2dict('name', 'spec') %}
      {% if 'ingress' in made %}
      url: {{ ('http://' ~ made.ingress.object.spec.rules[0].host) | to_json }}
      {% endif %}
  sources: []
  template: |
    {% set name = item.metadata.name %}
    apiVersion: smith.atlassian.com/v1
    kind: Bundle
    metadata:
      name: "{{ name }}"
    spec:
      resources:
        - name: session-key
          spec:
            plugin:
              name: generate-secret
              objectName: {{ name }}-session
              spec:
                keys:
                  SESSION_KEY: {length: 48}
        - name: deployment
          references: [{resource: session-key}]
          spec:
            object:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: "{{ name }}"}
              spec:
                replicas: {{ item.spec.replicas | default(1) | int }}
                selector:
                  matchLabels: {shop.example/app: "{{ name }}"}
                template:
                  metadata:
                    labels: {shop.example/app: "{{ name }}"}
                  spec:
                    containers:
                      - name: web
                        image: {{ item.spec.image | to_json }}
                        env: {{ item.spec.env | default({}) | dict2items(key_name='name') | to_json }}
                        envFrom:
                          - secretRef: {name: {{ name }}-session}
        - name: service
          spec:
            object:
              apiVersion: v1
              kind: Service
              metadata: {name: "{{ name }}"}
              spec:
                selector: {shop.example/app: "{{ name }}"}
                ports: [{port: 80, targetPort: 8080}]
    {% if item.spec.host is defined %}
        - name: ingress
          references: [{resource: deployment}, {resource: service}]
          spec:
            object:
              apiVersion: networking.k8s.io/v1
              kind: Ingress
              metadata: {name: "{{ name }}"}
              spec:
                rules:
                  - host: {{ item.spec.host | to_json }}
                    http:
                      paths:
                        - path: /
                          pathType: Prefix
                          backend:
                            service: {name: "{{ name }}", port: {number: 80}}
        - name: check
          references: [{resource: ingress}]
          spec:
            object:
              apiVersion: pingdom.k8s/v1alpha1
              kind: Checks
              metadata: {name: "{{ name }}"}
              spec:
                http:
                  name: {{ item.metadata.namespace }}/{{ name }}
                  ingressRef: {name: "{{ name }}"}
                  resolution: 5
    {% endif %}
