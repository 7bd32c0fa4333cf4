---
# The fields of Watchbill's resources that name a ConfigMap or a Secret.
nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - {kind: Bundle, path: spec/resources/spec/reference/name}
      - {kind: ClusterBundle, path: spec/resources/spec/reference/name}
      - {kind: ObjectTemplate, path: spec/sources/name}
      - {kind: ClusterObjectTemplate, path: spec/sources/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/sources/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/sources/name}
      - {kind: SpinnakerService, path: spec/bomRef/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/bomRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/bomRef/name}
  - kind: Secret
    version: v1
    fieldSpecs:
      - {kind: Bundle, path: spec/resources/spec/reference/name}
      - {kind: ClusterBundle, path: spec/resources/spec/reference/name}
      - {kind: ObjectTemplate, path: spec/sources/name}
      - {kind: ClusterObjectTemplate, path: spec/sources/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/sources/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/sources/name}
      - {kind: Checks, path: spec/tokenSecretRef/name}
      - {kind: Checks, path: spec/http/passwordSecretRef/name}
      - {kind: Checks, path: spec/http/postdataSecretRef/name}
      - {kind: Checks, path: spec/smtp/passwordSecretRef/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/tokenSecretRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/tokenSecretRef/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/http/passwordSecretRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/http/passwordSecretRef/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/http/postdataSecretRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/http/postdataSecretRef/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/smtp/passwordSecretRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/smtp/passwordSecretRef/name}
      - {kind: SpinnakerAccount, path: spec/kubernetes/kubeconfigSecret/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/kubernetes/kubeconfigSecret/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/kubernetes/kubeconfigSecret/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/tls/secretName}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/tls/secretName}
      - {kind: Bundle, path: spec/resources/spec/object/imagePullSecrets/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/imagePullSecrets/name}
      - {kind: Bundle, path: spec/resources/spec/object/spec/parametersFrom/secretKeyRef/name}
      - {kind: ClusterBundle, path: spec/resources/spec/object/spec/parametersFrom/secretKeyRef/name}
