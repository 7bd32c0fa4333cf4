---
# Written by `make generate` from config/crd/schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterbundles.watchbill.dev
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: watchbill.dev
  scope: Cluster
  names:
    kind: ClusterBundle
    listKind: ClusterBundleList
    plural: clusterbundles
    singular: clusterbundle
    categories:
      - watchbill
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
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
          description: Objects of any scope and namespace, which are applied in dependency order.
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
              description: The objects and how they depend on each other.
              required:
                - resources
              x-kubernetes-validations:
                - rule: '!(has(self.parts) && has(self.partOf))'
                  message: a part cannot have parts
              properties:
                interpolate:
                  description: Lets !{name} stand inside a longer string. The text !{ itself is then written
                    !!{.
                  type: boolean
                parts:
                  description: Resources of this kind, and in this namespace, whose entries are applied
                    with those here.
                  type: array
                  maxItems: 20
                  items:
                    type: string
                    minLength: 1
                    maxLength: 253
                partOf:
                  description: Makes this a part, which only holds entries for the resource of this name.
                  type: string
                  minLength: 1
                revision:
                  description: Any text. Nothing is applied or pruned until the resource and all its parts
                    have the same.
                  type: string
                resources:
                  description: The entries, one for each object. Their references decide the order.
                  type: array
                  maxItems: 1000
                  items:
                    type: object
                    required:
                      - name
                      - spec
                    properties:
                      name:
                        description: The entry's name, unique in the Bundle. It need not be the object's.
                        type: string
                        minLength: 1
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      references:
                        description: The entries that must be ready first, and the values to take from
                          them.
                        type: array
                        items:
                          type: object
                          required:
                            - resource
                          properties:
                            resource:
                              description: The name of another entry.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            name:
                              description: The placeholder's name, used as !{name}. Without one, the reference
                                only orders.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: ^[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*$
                            path:
                              description: A JSONPath into the other entry's live object, without braces,
                                such as spec.clusterIP.
                              type: string
                            modifier:
                              description: With bindsecret, the path reads the decoded Secret of a ServiceBinding.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            example:
                              description: A value like the real one, to validate with before the dependency
                                is ready.
                              x-kubernetes-preserve-unknown-fields: true
                            wait:
                              description: Wait for the field to appear, where its absence would be an
                                error.
                              type: boolean
                            ready:
                              description: If false, the other entry need only have been applied.
                              type: boolean
                      readyWhen:
                        description: A CEL test of the live object, self, that replaces the rule for its
                          kind.
                        type: string
                        maxLength: 2048
                      failedWhen:
                        description: A CEL test of the live object, self, that fails the entry. It is
                          tried before readyWhen.
                        type: string
                        maxLength: 2048
                      recreate:
                        description: Delete the object and create it again when a change touches an immutable
                          field.
                        type: boolean
                      spec:
                        description: Exactly one of object, plugin and reference.
                        type: object
                        x-kubernetes-validations:
                          - rule: (has(self.object)?1:0) + (has(self.plugin)?1:0) + (has(self.reference)?1:0)
                              == 1
                            message: must have exactly one of object, plugin and reference
                        properties:
                          object:
                            description: A manifest. Only a ClusterBundle takes a cluster-scoped kind.
                              Its values may be placeholders.
                            type: object
                            required:
                              - apiVersion
                              - kind
                              - metadata
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              apiVersion:
                                description: The object's API version.
                                type: string
                                minLength: 1
                              kind:
                                description: The object's kind.
                                type: string
                                minLength: 1
                              metadata:
                                description: The object's metadata. In a ClusterBundle, a namespaced object
                                  needs its namespace.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  name:
                                    description: The object's name. It cannot be a placeholder.
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^[^/%{}\s]+$
                                  labels:
                                    description: The object's labels. They cannot be placeholders.
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$
                                  annotations:
                                    description: The object's annotations.
                                    type: object
                                    additionalProperties:
                                      type: string
                                  finalizers:
                                    description: The object's finalizers.
                                    type: array
                                    items:
                                      type: string
                                      minLength: 1
                                  ownerReferences:
                                    description: Owners besides the Bundle and the entry's dependencies.
                                      None may be a controller.
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - apiVersion
                                        - kind
                                        - name
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        apiVersion:
                                          description: The owner's API version.
                                          type: string
                                        kind:
                                          description: The owner's kind.
                                          type: string
                                        name:
                                          description: The owner's name.
                                          type: string
                          plugin:
                            description: An object that a plugin makes.
                            type: object
                            required:
                              - name
                              - objectName
                            properties:
                              name:
                                description: The plugin's name, such as reshape-secret.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              objectName:
                                description: The name that the plugin's object gets.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              namespace:
                                description: The object's namespace, in a ClusterBundle. A Bundle may
                                  name only its own.
                                type: string
                              spec:
                                description: The plugin's input. Its values may be placeholders.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                          reference:
                            description: An object that the Bundle waits for and reads, and never changes.
                            type: object
                            required:
                              - apiVersion
                              - kind
                              - name
                            properties:
                              apiVersion:
                                description: The object's API version.
                                type: string
                                minLength: 1
                              kind:
                                description: The object's kind.
                                type: string
                                minLength: 1
                              name:
                                description: The object's name. It cannot be a placeholder.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^[^/%{}\s]+$
                              namespace:
                                description: The object's namespace, in a ClusterBundle. A Bundle may
                                  name only its own.
                                type: string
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
                serviceAccount:
                  description: The service account whose rights are used for everything but this resource's
                    own status, finalizer and Events. Without one, the operator's are.
                  type: object
                  required:
                    - namespace
                    - name
                  properties:
                    namespace:
                      description: The account's namespace.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    name:
                      description: The account's name.
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
            status:
              type: object
              description: What the last run found.
              properties:
                resourceStatuses:
                  description: The state of each entry, in the order of the spec.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        description: The entry's name.
                        type: string
                      conditions:
                        description: Blocked, InProgress, Ready and Error.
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
                            status:
                              description: Whether it holds.
                              type: string
                              enum:
                                - 'True'
                                - 'False'
                                - Unknown
                            reason:
                              description: DependenciesNotReady, RetriableError or TerminalError.
                              type: string
                            message:
                              description: The cause in full.
                              type: string
                            lastTransitionTime:
                              description: When the status last changed.
                              type: string
                              format: date-time
                objectsToDelete:
                  description: Objects that the Bundle controls and no longer names, until they have gone.
                  type: array
                  items:
                    type: object
                    required:
                      - group
                      - version
                      - kind
                      - name
                    properties:
                      group:
                        description: The object's API group. Empty for the core group.
                        type: string
                      version:
                        description: The version of that group.
                        type: string
                      kind:
                        description: The object's kind.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                pluginStatuses:
                  description: The plugins that the entries use, each with the kind that it makes.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - group
                      - version
                      - kind
                    properties:
                      name:
                        description: The plugin's name.
                        type: string
                      group:
                        description: The object's API group. Empty for the core group.
                        type: string
                      version:
                        description: The version of that group.
                        type: string
                      kind:
                        description: The object's kind.
                        type: string
                      status:
                        description: Ok or NoSuchPlugin.
                        type: string
                sweptGeneration:
                  description: The generation at which the namespace was last searched for objects that
                    the inventory lacks.
                  type: integer
                  format: int64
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
