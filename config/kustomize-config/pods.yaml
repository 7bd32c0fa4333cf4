---
# The same for the pod specs inside a Bundle: a workload's, a CronJob's and a Pod's.
nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/containers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/containers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/volumes/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/volumes/configMap/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/volumes/projected/sources/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/volumes/projected/sources/configMap/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/configMap/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/projected/sources/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/projected/sources/configMap/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/containers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/containers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/containers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/initContainers/envFrom/configMapRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/initContainers/envFrom/configMapRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/volumes/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/volumes/configMap/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/volumes/projected/sources/configMap/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/volumes/projected/sources/configMap/name
  - kind: Secret
    version: v1
    fieldSpecs:
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/containers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/containers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/initContainers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/volumes/secret/secretName
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/volumes/secret/secretName
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/volumes/projected/sources/secret/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/volumes/projected/sources/secret/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/template/spec/imagePullSecrets/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/template/spec/imagePullSecrets/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/containers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/initContainers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/secret/secretName
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/secret/secretName
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/projected/sources/secret/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/volumes/projected/sources/secret/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/imagePullSecrets/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/jobTemplate/spec/template/spec/imagePullSecrets/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/containers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/containers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/containers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/initContainers/env/valueFrom/secretKeyRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/initContainers/envFrom/secretRef/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/initContainers/envFrom/secretRef/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/volumes/secret/secretName
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/volumes/secret/secretName
      - kind: Bundle
        path: spec/resources/spec/object/spec/volumes/projected/sources/secret/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/volumes/projected/sources/secret/name
      - kind: Bundle
        path: spec/resources/spec/object/spec/imagePullSecrets/name
      - kind: ClusterBundle
        path: spec/resources/spec/object/spec/imagePullSecrets/name
