---
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - manager.yaml
  - metrics_service.yaml
# Every container reads its settings from here. Add yours in an overlay, with `behavior: merge`.
configMapGenerator:
  - name: watchbill-settings
    literals:
      - PINGDOM_API_TOKEN_FILE=/var/run/secrets/watchbill/pingdom/token
