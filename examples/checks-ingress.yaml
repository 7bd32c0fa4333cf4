# Probes whatever host an Ingress has, with credentials from a Secret, and alerts a team by name.
apiVersion: v1
kind: Secret
metadata:
  name: admin-probe
stringData:
  password: placeholder-probe-password
  api-key: placeholder-probe-key
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: admin
spec:
  rules:
    - host: admin.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: admin
                port:
                  number: 80
---
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: admin
spec:
  http:
    name: Admin console
    ingressRef:
      name: admin
    resolution: 1
    url: /healthz
    encryption: true
    ssl_down_days_before: 14
    username: probe
    passwordSecretRef:
      name: admin-probe
      key: password
    requestheaderSecretRefs:
      X-Api-Key:
        name: admin-probe
        key: api-key
    teams: [On-call]
