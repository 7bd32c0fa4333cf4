apiVersion: v1
data:
  clusterID: 9a98e898-9bd3-5804-a4ac-9af10fc2e212
  gatewayIP: 192.0.2.1
  gatewayPort: '8443'
kind: ConfigMap
metadata:
  labels:
    package-operator.run/cache: 'True'
  name: cluster-facts
  namespace: kube-public
