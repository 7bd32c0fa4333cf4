# The three required fields. The token is the operator's own.
apiVersion: pingdom.k8s/v1alpha1
kind: Checks
metadata:
  name: shop.example.com
  finalizers:
    - cleanup.pingdom # optional: the operator adds it
spec:
  name: storefront # accepted and ignored; the check is named by http.name
  http:
    name: Storefront home page
    hostname: shop.example.com
    resolution: 5
