---
# Pruning. Apply this, then remove "scratch" and "archive" and apply it again: reports-scratch goes at once, and
# reports-archive after 90 seconds. Putting "archive" back before then keeps the same object.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: reports
spec:
  resources:
  - name: identity
    spec:
      object:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: reports-runner
  - name: scratch
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: reports-scratch
        data:
          cursor: "17"
  - name: archive
    references:
    - name: runner
      resource: identity
      path: metadata.name
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: reports-archive
          annotations:
            smith.atlassian.com/deletionDelay: 1m30s
        data:
          writtenBy: "!{runner}"
