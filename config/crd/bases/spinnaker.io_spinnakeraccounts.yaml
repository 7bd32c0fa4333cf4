---
# Written by `make generate` from config/crd/schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: spinnakeraccounts.spinnaker.io
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: spinnaker.io
  scope: Namespaced
  names:
    kind: SpinnakerAccount
    listKind: SpinnakerAccountList
    plural: spinnakeraccounts
    singular: spinnakeraccount
    shortNames:
      - spinaccount
    categories:
      - watchbill
  versions:
    - name: v1alpha2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: type
          type: string
          jsonPath: .spec.type
        - name: lastValidated
          type: date
          jsonPath: .status.lastValidatedTime
        - name: reason
          type: string
          jsonPath: .status.invalidReason
          priority: 1
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
        - name: Held
          type: string
          jsonPath: .status.conditions[?(@.type=="Held")].status
        - name: Suspended
          type: string
          priority: 1
          jsonPath: .status.conditions[?(@.type=="Suspended")].status
        - name: Observing
          type: string
          priority: 1
          jsonPath: .status.conditions[?(@.type=="ObserveOnly")].message
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: An account for the namespace's SpinnakerService, if that sets spec.accounts.enabled.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              description: The group and version of this resource's API.
              type: string
            kind:
              description: The kind of this resource.
              type: string
            metadata:
              type: object
            spec:
              type: object
              description: The account. Its name is this resource's.
              required:
                - enabled
                - type
              properties:
                enabled:
                  description: Whether Clouddriver gets the account.
                  type: boolean
                type:
                  description: The provider. Only Kubernetes is implemented.
                  type: string
                permissions:
                  description: The roles that may READ, WRITE and EXECUTE. With none, everyone may. READ
                    needs Fiat.
                  type: object
                  additionalProperties:
                    type: array
                    items:
                      type: string
                settings:
                  description: Further fields of Clouddriver's account, such as namespaces.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                kubernetes:
                  description: The credentials. The first that is set of kubeconfigFile, kubeconfig, kubeconfigSecret
                    and useServiceAccount is used.
                  type: object
                  properties:
                    kubeconfigFile:
                      description: A path in Clouddriver's container, or an encryptedFile reference.
                      type: string
                    kubeconfig:
                      description: A kubeconfig's content.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    kubeconfigSecret:
                      description: A Secret in this namespace that holds a kubeconfig.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                        key:
                          description: The kubeconfig's key.
                          type: string
                    useServiceAccount:
                      description: Uses Clouddriver's own service account.
                      type: boolean
                validation:
                  description: A switch for the checks of settings.
                  type: object
                  properties:
                    enabled:
                      description: Whether the checks run. By default they do.
                      type: boolean
                    failOnError:
                      description: If false, what these checks find is only a warning.
                      type: boolean
                    frequencySeconds:
                      description: Has no effect. The checks are part of every run.
                      x-kubernetes-int-or-string: true
                suspend:
                  description: Stops writes and timers, but not deletion. The annotation watchbill.dev/suspend
                    does the same, and is not reverted by a GitOps tool.
                  type: boolean
                deletionPolicy:
                  description: Whether what this resource made goes with it (Delete, the default) or stays
                    (Orphan).
                  type: string
                  enum:
                    - Delete
                    - Orphan
                adopt:
                  description: Take over wanted objects that already exist, if they have no controller
                    or their controller has gone.
                  type: boolean
                serviceAccountName:
                  description: A service account in this namespace, whose rights are used for everything
                    but this resource's own status, finalizer and Events.
                  type: string
                  maxLength: 253
                  pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$
            status:
              type: object
              description: Whether the account is valid.
              properties:
                invalidReason:
                  description: What is wrong with the account, or empty.
                  type: string
                lastValidatedAt:
                  description: When the spec or the result last changed, as a Unix time.
                  type: object
                  nullable: true
                  properties:
                    seconds:
                      description: Whole seconds.
                      type: integer
                      format: int64
                    nanos:
                      description: Nanoseconds after them.
                      type: integer
                      format: int32
                lastValidatedTime:
                  description: The same moment as a date and time.
                  type: string
                  format: date-time
                warnings:
                  description: What is accepted but looks wrong, such as an unknown setting.
                  type: array
                  items:
                    type: string
                observedGeneration:
                  description: The generation of the spec that the last run read.
                  type: integer
                  format: int64
                  default: -1
                outcome:
                  description: How the last run ended. One of ok, waiting, retry, terminal, suspended
                    and observing.
                  type: string
                conditions:
                  description: Ready says whether the resource has reached its spec, and if not, why.
                    While it is not, Reconciling says that the operator is waiting or retrying, and Stalled
                    that waiting cannot help.
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        description: What the condition is about.
                        type: string
                        maxLength: 316
                      status:
                        description: Whether it holds.
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        description: One word for the cause.
                        type: string
                        maxLength: 1024
                      message:
                        description: The cause in full.
                        type: string
                        maxLength: 32768
                      lastTransitionTime:
                        description: When the status last changed.
                        type: string
                        format: date-time
                      observedGeneration:
                        description: The generation that it describes.
                        type: integer
                        format: int64
                observed:
                  description: What the last run looked at. The resource runs again when any of it changes.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                      - version
                    properties:
                      apiVersion:
                        description: The API version of the object or group.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      namespace:
                        description: Its namespace, if it has one.
                        type: string
                      name:
                        description: The object's name. A group has none.
                        type: string
                      selector:
                        description: The label selector that chooses a group's members.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      namespaces:
                        description: The only namespaces in which a group has members.
                        type: array
                        items:
                          type: string
                      fields:
                        description: The only fields that were used, each as a path of keys. A change
                          to any other starts no run.
                        type: array
                        items:
                          type: array
                          items:
                            type: string
                      digest:
                        description: A digest of those fields' values. A Secret has none.
                        type: string
                      controller:
                        description: The UID of the controller that a group's members have.
                        type: string
                      version:
                        description: The version that was seen, or absent, or not-served.
                        type: string
                      output:
                        description: Set for an object that the resource writes.
                        type: boolean
                      manifest:
                        description: Read only from a status that release 0.2 or earlier wrote.
                        type: string
                ledger:
                  description: The operator's record of each object that the resource has made, as JSON
                    in gzip and base64.
                  type: string
                inventory:
                  description: The names of the ledger's objects. Each is stored before the first write
                    to it.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                    properties:
                      apiVersion:
                        description: The objects' API version.
                        type: string
                      kind:
                        description: Their kind.
                        type: string
                      namespace:
                        description: Their namespace, if they have one.
                        type: string
                      names:
                        description: Their names. Without any, all objects of the kind there are searched.
                        type: array
                        items:
                          type: string
                repairCount:
                  description: How many changes by others the resource has undone.
                  type: integer
                repairs:
                  description: Read only from a status that release 0.2 or earlier wrote, and moved to
                    the ledger.
                  type: array
                  items:
                    type: object
                    required:
                      - object
                      - manifest
                      - count
                      - lastAt
                    properties:
                      object:
                        description: The object.
                        type: string
                      manifest:
                        description: A digest of the manifest that was restored.
                        type: string
                      count:
                        description: The repairs in a row.
                        type: integer
                      lastAt:
                        description: When the last was made.
                        type: string
                        format: date-time
                jobs:
                  description: Up to 100 of the ledger's finished Jobs that have a TTL. None is run again
                    for the same manifest.
                  type: array
                  items:
                    type: object
                    required:
                      - namespace
                      - name
                      - uid
                      - manifest
                      - outcome
                      - reason
                      - message
                    properties:
                      namespace:
                        description: The Job's namespace.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      uid:
                        description: Its UID.
                        type: string
                      manifest:
                        description: A digest of the manifest that ran.
                        type: string
                      outcome:
                        description: The condition that it ended with.
                        type: string
                        enum:
                          - Complete
                          - Failed
                      reason:
                        description: That condition's reason.
                        type: string
                      message:
                        description: That condition's message.
                        type: string
                recreating:
                  description: Read only from a status that release 0.2 wrote, and moved to the ledger.
                  type: array
                  items:
                    type: object
                    required:
                      - object
                      - replicas
                    properties:
                      object:
                        description: The workload.
                        type: string
                      replicas:
                        description: The replica count that it gets back.
                        type: integer
                recheckAt:
                  description: When the resource is to run again, even if nothing changes.
                  type: string
                  format: date-time
                recheckEvery:
                  description: How often the resource is to run, as a duration.
                  type: string
                lastHandledReconcileAt:
                  description: The last value of the annotation watchbill.dev/reconcile-at that a run
                    has answered.
                  type: string
                lastHandledWake:
                  description: The last value of the annotation watchbill.dev/wake that a run has answered.
                  type: string
                fingerprint:
                  description: Stands for the version and settings of the operator that made the last
                    run.
                  type: string
              default:
                observedGeneration: -1
