# A browser logs in every ten minutes, except during a weekly maintenance window.
apiVersion: v1
kind: Secret
metadata:
  name: login-probe
stringData:
  password: placeholder-password
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: login
spec:
  transaction:
    name: Storefront login
    interval: 10
    region: eu
    teams: [On-call]
    steps:
      - {fn: go_to, args: {url: "https://shop.example.com/login"}}
      - {fn: fill, args: {input: "#user", value: probe}}
      - fn: fill
        args: {input: "#password"}
        argSecretRefs:
          value: {name: login-probe, key: password}
      - {fn: submit, args: {form: "#login"}}
      - {fn: contains, args: {element: h1, value: Your orders}}
  maintenance:
    - name: Database backup
      from: "2035-01-07T02:00:00Z"
      to: "2035-01-07T02:30:00Z"
      recurrence: {type: week, until: "2036-01-01T00:00:00Z"}
