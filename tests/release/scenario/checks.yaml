---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata: {name: admin}
spec:
  http:
    name: Admin console
    ingressRef: {name: admin}
    resolution: 1
    url: /healthz
    encryption: true
    ssl_down_days_before: 14
    paused: true
    username: probe
    passwordSecretRef: {name: credentials, key: password}
    requestheaders: {Accept: application/json}
    requestheaderSecretRefs:
      X-Api-Key: {name: credentials, key: api-key}
    tags: team-orders,env_prod
    probe_filters: region:EU
    userids: [1002, 1001]
    teams: [On-call]
    integrationids: [3001]
---
# The recorder makes a check by hand, and sets adoptCheckID.
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata: {name: adopted}
spec:
  tokenSecretRef: {name: credentials, key: token}
  deletionPolicy: Orphan
  tcp: {name: Database, hostname: db.example.com, port: 5432, resolution: 15}
---
# The recorder deletes this resource, which leaves its check with the tag of an orphan.
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata: {name: orphaned}
spec:
  deletionPolicy: Orphan
  ping: {name: Gateway, hostname: gateway.example.com, resolution: 5}
