# What the examples expect to find in any cluster.
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
