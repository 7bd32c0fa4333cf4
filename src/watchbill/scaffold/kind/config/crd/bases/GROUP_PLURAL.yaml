---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: $plural.$group
spec:
  group: $group
  scope: Namespaced
  names:
    kind: $kind
    plural: $plural
    singular: $role
    # With this category, a $kind that a Bundle or a template makes gets its parent's service account.
    categories: [watchbill]
  versions:
    - name: $version
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image:
                  description: The container image.
                  type: string
                replicas:
                  description: The number of pods.
                  type: integer
                  minimum: 0
                  default: 1
                port:
                  description: The port that the container listens on. Without it there is no Service.
                  type: integer
                  minimum: 1
                  maximum: 65535
                env:
                  description: Environment variables. Changing one restarts the pods.
                  type: object
                  additionalProperties: {type: string}
                  default: {}
                defaultsFrom:
                  description: The name of a ConfigMap with more environment variables. Those of env win.
                  type: string
                # The reconcile role acts on these four fields by itself.
                serviceAccountName:
                  description: The service account whose rights are used to write the objects.
                  type: string
                suspend:
                  description: Stops all changes to the objects.
                  type: boolean
                deletionPolicy:
                  description: Whether the objects are deleted with the $kind.
                  type: string
                  enum: [Delete, Orphan]
                adopt:
                  description: Take over objects of the same names that have no controller.
                  type: boolean
            status:
              description: Written by the reconcile role, which needs it to take any field.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              # So that `kubectl wait` and GitOps tools do not take a new $kind for ready.
              default: {observedGeneration: -1}
              properties:
                observedGeneration: {type: integer, format: int64}
