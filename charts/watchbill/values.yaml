---
# The image that you built from the Dockerfile, as REGISTRY/NAME:TAG. Required.
image: ""
imagePullSecrets: []

# stock: ansible-operator with the `watch` sidecar. run: `watchbill run`.
runtime: stock
# Serve only the release's namespace.
singleNamespace: false
# Pods for each shard. One of them leads.
replicas: 1
# Each name adds a Deployment for the resources labelled watchbill.dev/shard=NAME.
shards: []

# Give these two the same values as in the watchbill-crds chart.
disabledKinds: []
templateGroup: package-operator.run

# Environment variables for every container, such as WATCHBILL_DEFAULT_SERVICE_ACCOUNT.
settings: {}
# More flags for the manager container.
extraArgs: []

# Refuses a resource whose author lacks the rights that it would run with. It is left out before Kubernetes 1.30.
admissionPolicy: true

rbac:
  # Installs share the ClusterRoles, so turn this off in every release but the first.
  createClusterRoles: true
  # More rules for the operator, for kinds that resources read or make.
  extraRules: []

# A ServiceMonitor and alert rules, for the Prometheus Operator.
monitoring:
  enabled: false
  # What your Prometheus selects them by.
  labels: {}

resources:
  manager:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 3Gi}
  watch:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}

# The size of /tmp. It is memory, and what is used of it counts toward the manager's limit.
tmpSizeLimit: 512Mi

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
