---
# Written by `make generate` from config/crd/schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: objecttemplates.package-operator.run
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: package-operator.run
  scope: Namespaced
  names:
    kind: ObjectTemplate
    listKind: ObjectTemplateList
    plural: objecttemplates
    singular: objecttemplate
    shortNames:
      - objtmpl
      - ot
    categories:
      - watchbill
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Invalid
          type: string
          jsonPath: .status.conditions[?(@.type=="package-operator.run/Invalid")].status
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
          description: Renders objects from values in other objects, and keeps them up to date. Its sources
            and outputs are in its own namespace.
          type: object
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
              description: What to read, and what to make of it.
              required:
                - sources
                - template
              properties:
                template:
                  description: Text that renders to YAML, with one output in each document. It sees the
                    sources' values as config, and facts about the cluster as environment, and with forEach
                    the member as item. A missing key is an error.
                  type: string
                engine:
                  description: The template's language. go (the default) is text/template with Sprig's
                    functions.
                  type: string
                  enum:
                    - go
                    - jinja2
                sources:
                  description: The objects to read, in order. A change to one renders the template again.
                    May be empty.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                      - items
                    x-kubernetes-validations:
                      - rule: has(self.name) != has(self.selector)
                        message: a source needs either name or selector
                    properties:
                      apiVersion:
                        description: The object's API version.
                        type: string
                      kind:
                        description: The object's kind.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      namespace:
                        description: The object's namespace. An ObjectTemplate may name only its own,
                          which is the default. A ClusterObjectTemplate needs this or namespaceSelector
                          for a namespaced kind.
                        type: string
                      selector:
                        description: Chooses objects by label, in place of name. Each item's destination
                          then gets a map from object name to value.
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that an object must have.
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            description: Requirements that an object's labels must meet.
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  description: The label's key.
                                  type: string
                                operator:
                                  description: How the label relates to values.
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  description: For In and NotIn.
                                  type: array
                                  items:
                                    type: string
                      namespaceSelector:
                        description: Only in a ClusterObjectTemplate. Reads from every namespace with
                          these labels, or from all if it is empty. Each item's destination then gets
                          a map from namespace/name to value.
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that an object must have.
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            description: Requirements that an object's labels must meet.
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  description: The label's key.
                                  type: string
                                operator:
                                  description: How the label relates to values.
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  description: For In and NotIn.
                                  type: array
                                  items:
                                    type: string
                      optional:
                        description: Lets the object be absent, which skips the items that have no default,
                          or the selector match nothing, which gives empty maps.
                        type: boolean
                      items:
                        description: The values to copy. May be empty.
                        type: array
                        items:
                          type: object
                          required:
                            - key
                            - destination
                          properties:
                            key:
                              description: Where to read, in kubectl's JSONPath, such as .data.host. One
                                match gives that value, and none or several give a list.
                              type: string
                            destination:
                              description: Where the value goes under config, as keys that each follow
                                a dot, such as .db.host.
                              type: string
                            default:
                              description: The value to use when the field, or an optional object, is
                                absent. Without it, an absent field is an error.
                              x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                forEach:
                  description: Renders the template once for each matching object, which is called a member.
                    Each member succeeds or fails alone. A namespaced member's outputs must be in its
                    own namespace.
                  type: object
                  required:
                    - apiVersion
                    - kind
                  properties:
                    apiVersion:
                      description: The members' API version.
                      type: string
                    kind:
                      description: The members' kind.
                      type: string
                    selector:
                      description: Chooses members by label. By default, every object of the kind is one.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that an object must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          description: Requirements that an object's labels must meet.
                          type: array
                          items:
                            type: object
                            required:
                              - key
                              - operator
                            properties:
                              key:
                                description: The label's key.
                                type: string
                              operator:
                                description: How the label relates to values.
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                              values:
                                description: For In and NotIn.
                                type: array
                                items:
                                  type: string
                    namespace:
                      description: The members' namespace. An ObjectTemplate may name only its own, which
                        is the default. A ClusterObjectTemplate needs this or namespaceSelector for a
                        namespaced kind.
                      type: string
                    namespaceSelector:
                      description: Only in a ClusterObjectTemplate. Takes members from every namespace
                        with these labels, or from all if it is empty.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that an object must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          description: Requirements that an object's labels must meet.
                          type: array
                          items:
                            type: object
                            required:
                              - key
                              - operator
                            properties:
                              key:
                                description: The label's key.
                                type: string
                              operator:
                                description: How the label relates to values.
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                              values:
                                description: For In and NotIn.
                                type: array
                                items:
                                  type: string
                    outputKinds:
                      description: The only kinds that a member's outputs may have. By default, any.
                      type: array
                      items:
                        type: object
                        required:
                          - kind
                        properties:
                          group:
                            description: The API group, such as apps. Leave it out for the core group.
                            type: string
                          kind:
                            description: The kind.
                            type: string
                    reportStatus:
                      description: Writes the Ready condition and observedGeneration to each member's
                        status. Without it, members are never changed.
                      type: boolean
                    statusTemplate:
                      description: With reportStatus, text in the same engine that renders a map of more
                        fields for the member's status. It also sees the member's live outputs as outputs,
                        by kind and then by name.
                      type: string
                failurePolicy:
                  description: What happens when an output is refused. Stop (the default) writes none
                    of the others, or with forEach none of that member's. Continue writes those that can
                    be written.
                  type: string
                  enum:
                    - Stop
                    - Continue
                pruneDelay:
                  description: How long to keep an output that is no longer rendered, such as 10m or 24h.
                    If it is rendered again in that time, it stays the same object. Deleting the template
                    does not wait.
                  type: string
                  maxLength: 32
                  pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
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
              description: What the last run found.
              properties:
                phase:
                  description: Error while the condition package-operator.run/Invalid is present, and
                    otherwise Active.
                  type: string
                members:
                  description: With forEach, the state of the members.
                  type: object
                  properties:
                    total:
                      description: How many there are, not counting those that are being deleted.
                      type: integer
                    ready:
                      description: How many have all their outputs applied and ready.
                      type: integer
                    progressing:
                      description: How many are waiting to be rendered or for an output.
                      type: integer
                    failed:
                      description: How many have failed.
                      type: integer
                    unready:
                      description: Up to 20 of those that are not ready, failed ones first.
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - state
                          - reason
                          - message
                        properties:
                          name:
                            description: The member, as namespace/name if it has a namespace.
                            type: string
                          state:
                            description: Failed or Progressing.
                            type: string
                            enum:
                              - Failed
                              - Progressing
                          reason:
                            description: One word for the cause.
                            type: string
                          message:
                            description: The cause in full.
                            type: string
                    unassignedOutputs:
                      description: How many outputs from before the template had forEach are still waiting
                        to be pruned.
                      type: integer
                memberDigests:
                  description: Written by release 0.2, and removed by the next run.
                  type: string
                controllerOf:
                  description: The first output, for a template without forEach. The inventory has them
                    all.
                  type: object
                  properties:
                    group:
                      description: Its API group, which is empty for the core group.
                      type: string
                    version:
                      description: Its version within the group.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace, if it has one.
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
