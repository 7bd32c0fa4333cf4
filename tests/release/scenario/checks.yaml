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
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata: {name: login}
spec:
  transaction:
    name: Login
    steps:
      - {fn: go_to, args: {url: "https://shop.example.com/login"}}
      - fn: fill
        args: {input: "#key"}
        argSecretRefs:
          value: {name: credentials, key: api-key}
  maintenance:
    - {name: Move, from: "2075-01-01T02:00:00Z", to: "2075-01-01T04:00:00Z"}
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata: {name: maintained}
spec:
  http: {name: Reports, hostname: reports.example.com, resolution: 5}
  maintenance:
    - {name: Move, from: "2075-01-01T02:00:00Z", to: "2075-01-01T04:00:00Z"}
    - name: Backup
      from: "2075-01-06T02:00:00Z"
      to: "2075-01-06T02:30:00Z"
      recurrence: {type: week, until: "2076-01-01T00:00:00Z"}
    - name: Closing the books
      from: "2075-01-15T02:00:00Z"
      to: "2075-01-15T03:00:00Z"
      recurrence: {type: month, until: "2076-01-01T00:00:00Z"}
