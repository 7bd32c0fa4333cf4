---
# `watchbill run` in place of the stock runtime and its sidecar. It takes the same Lease, so the two never overlap.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: watchbill
      spec:
        template:
          spec:
            containers:
              - name: manager
                command: [/tini, --, watchbill, run]
                args: [--leader-elect, --leader-election-id=watchbill]
              - name: watch
                $patch: delete
  - target: {kind: Service, name: watchbill-metrics}
    patch: |
      - {op: remove, path: /spec/ports/1}
