# Every HTTP field of pingdom-operator's but shouldnotcontain, which excludes shouldcontain.
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: orders-api
spec:
  # Credentials of API 2.1 are accepted and ignored, and its root stands for the operator's.
  user: oncall@example.com
  password: placeholder-account-password
  key: placeholder-application-key
  base-url: https://api.pingdom.com/api/2.1
  http:
    name: Orders API readiness
    hostname: api.example.com
    resolution: 1
    paused: false
    encryption: true
    port: 8443
    url: /v2/ready?deep=1
    username: probe
    password: placeholder-probe-password
    shouldcontain: '"ready":true'
    postdata: region=eu&depth=2
    requestheaders:
      Accept: application/json
      X-Probe-Origin: https://status.example.com:8443
    sendnotificationwhendown: 3
    notifyagainevery: 10
    notifywhenbackup: true
    responsetime_threshold: 4000
    tags: team-orders,env_prod
    probe_filters: region:EU
    userids: [1002, 1001]
    teamids: [2001]
    integrationids: [3001]
