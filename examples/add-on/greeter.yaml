# A small add-on as `helm template` would print it, for `watchbill import manifests`. Its images do not exist.
apiVersion: greeter.example.com/v1
kind: Greeting
metadata: {name: built-in, namespace: greeter}
spec: {text: "!{this is no placeholder}"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: greeter}
webhooks:
  - name: greetings.greeter.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    # No pod answers in a sandbox, so only Greetings that ask for it are checked.
    objectSelector: {matchLabels: {checked: "true"}}
    clientConfig:
      service: {namespace: greeter, name: greeter}
      caBundle: Cg==
    rules:
      - {apiGroups: [greeter.example.com], apiVersions: [v1], resources: [greetings], operations: [CREATE, UPDATE]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter, namespace: greeter}
spec:
  selector: {matchLabels: {app: greeter}}
  template:
    metadata: {labels: {app: greeter}}
    spec:
      serviceAccountName: greeter
      initContainers: [{name: make-token, image: "example.invalid/greeter:1.0"}]
      containers:
        - name: greeter
          image: example.invalid/greeter:1.0
          env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: greeter-token, key: token}}}]
          volumeMounts: [{name: tls, mountPath: /tls}]
      volumes: [{name: tls, secret: {secretName: greeter-tls}}]
---
apiVersion: v1
kind: Service
metadata: {name: greeter, namespace: greeter}
spec: {selector: {app: greeter}, ports: [{port: 443}]}
---
# The add-on fills it in.
apiVersion: v1
kind: Secret
metadata: {name: greeter-tls, namespace: greeter}
data: {tls.crt: ""}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: greeter, namespace: greeter}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: greeter, namespace: greeter}
rules:
  - {apiGroups: [greeter.example.com], resources: [greetings], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [greeter-tls, greeter-token], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: greeter}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: greeter}
subjects: [{kind: ServiceAccount, namespace: greeter, name: greeter}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: greetings.greeter.example.com}
spec:
  group: greeter.example.com
  scope: Namespaced
  names: {kind: Greeting, plural: greetings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {text: {type: string}}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: greeter}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: greeter
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: migrate, image: "example.invalid/tools:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: wipe
  namespace: greeter
  annotations: {helm.sh/hook: pre-delete}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: wipe, image: "example.invalid/tools:1"}]}
