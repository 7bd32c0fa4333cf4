---
# Written by `make generate` from config/crd/schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: spinnakerservices.spinnaker.io
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: spinnaker.io
  scope: Namespaced
  names:
    kind: SpinnakerService
    listKind: SpinnakerServiceList
    plural: spinnakerservices
    singular: spinnakerservice
    shortNames:
      - spinsvc
    categories:
      - watchbill
  versions:
    - name: v1alpha2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: version
          type: string
          jsonPath: .status.version
        - name: lastConfigured
          type: date
          jsonPath: .status.lastDeployed.config.lastUpdatedAt
        - name: status
          type: string
          jsonPath: .status.status
        - name: services
          type: number
          jsonPath: .status.serviceCount
        - name: url
          type: string
          jsonPath: .status.uiUrl
        - name: apiUrl
          type: string
          jsonPath: .status.apiUrl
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
          description: A whole Spinnaker install. A namespace can hold one.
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
              description: What to install, and how to expose it.
              required:
                - spinnakerConfig
              properties:
                spinnakerConfig:
                  description: Spinnaker's configuration, in the layout that Halyard used.
                  type: object
                  properties:
                    config:
                      description: One Halyard deployment configuration. It needs version and a store
                        in persistentStorage.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    profiles:
                      description: Spring properties by service, which win over the generated ones. The
                        key spinnaker reaches every JVM service, and deck takes settings-local.js.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    service-settings:
                      description: Image, endpoint and pod settings by service. The key spinnaker gives
                        defaults to the JVM services.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    files:
                      description: Files as text or base64, by relative path with __ for each slash.
                      type: object
                      additionalProperties:
                        type: string
                bomRef:
                  description: A ConfigMap in this namespace that holds the release's bill of materials.
                    A new 1.x install needs one.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      description: The ConfigMap's name.
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    key:
                      description: The BOM's key. By default <version>.yml, or else the only key.
                      type: string
                imageRegistry:
                  description: Replaces the registry and path of every image that no artifactId names,
                    as in mirror.example.com/spinnaker.
                  type: string
                expose:
                  description: How Deck and Gate are reached from outside the cluster.
                  type: object
                  properties:
                    type:
                      description: service publishes their Services. ingress takes their URLs from Ingresses
                        that you provide.
                      type: string
                    allowAnonymous:
                      description: Allows a Gate with no login on a public load balancer. Whoever reaches
                        it can deploy with Spinnaker's accounts.
                      type: boolean
                    service:
                      description: Settings of the exposed Services.
                      type: object
                      properties:
                        type:
                          description: The Service's type, such as LoadBalancer.
                          type: string
                        annotations:
                          description: The Service's annotations.
                          type: object
                          additionalProperties:
                            type: string
                        publicPort:
                          description: The Service's port. By default that of overrideBaseUrl, or else
                            80.
                          type: integer
                          format: int32
                          minimum: 0
                          maximum: 65535
                        overrides:
                          description: Settings for deck, gate or gate-x509 alone.
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              type:
                                description: The Service's type, such as LoadBalancer.
                                type: string
                              annotations:
                                description: The Service's annotations.
                                type: object
                                additionalProperties:
                                  type: string
                              publicPort:
                                description: The Service's port. By default that of overrideBaseUrl, or
                                  else 80.
                                type: integer
                                format: int32
                                minimum: 0
                                maximum: 65535
                redisVolume:
                  description: The claim that holds the bundled Redis's data, such as Orca's pipeline
                    history.
                  type: object
                  properties:
                    enabled:
                      description: By default a new install has a claim, and a running Redis stays as
                        it is. A change replaces Redis's pod.
                      type: boolean
                    storageClassName:
                      description: The claim's StorageClass. By default the cluster's default.
                      type: string
                    size:
                      description: The claim's size. By default 8Gi.
                      type: string
                      pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[kMGTPE])?$
                accounts:
                  description: Whether SpinnakerAccounts are used.
                  type: object
                  properties:
                    enabled:
                      description: Gives Clouddriver the enabled SpinnakerAccounts of this namespace.
                      type: boolean
                    dynamic:
                      description: Has no effect. Accounts are always picked up at once, by a rollout.
                      type: boolean
                kustomize:
                  description: Patches for the generated objects, by service. Each is inline YAML or JSON.
                  type: object
                  additionalProperties:
                    type: object
                    properties:
                      deployment:
                        description: Patches for the Deployment.
                        type: object
                        properties:
                          patches:
                            description: Merge patches, which replace lists whole. They are applied first.
                            type: array
                            items:
                              type: string
                          patchesJson6902:
                            description: A JSON patch. It is applied second.
                            type: string
                          patchesStrategicMerge:
                            description: Strategic merge patches. They are applied last.
                            type: array
                            items:
                              type: string
                      service:
                        description: Patches for the Service.
                        type: object
                        properties:
                          patches:
                            description: Merge patches, which replace lists whole. They are applied first.
                            type: array
                            items:
                              type: string
                          patchesJson6902:
                            description: A JSON patch. It is applied second.
                            type: string
                          patchesStrategicMerge:
                            description: Strategic merge patches. They are applied last.
                            type: array
                            items:
                              type: string
                validation:
                  description: Switches for the checks of providers' accounts. All checks are structural
                    and offline.
                  type: object
                  properties:
                    failOnError:
                      description: If false, what these checks find is only a warning.
                      type: boolean
                    failFast:
                      description: Has no effect. All faults are reported together.
                      type: boolean
                    frequencySeconds:
                      description: Has no effect. The checks are part of every run.
                      x-kubernetes-int-or-string: true
                    providers:
                      description: By provider, with docker for dockerRegistry.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    persistentStorage:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    metricStores:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    notifications:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    ci:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    pubsub:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
                            type: boolean
                          failOnError:
                            description: If false, what these checks find is only a warning.
                            type: boolean
                          frequencySeconds:
                            description: Has no effect. The checks are part of every run.
                            x-kubernetes-int-or-string: true
                    canary:
                      description: Has no effect. Armory's operator checked this section by calling the
                        service.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - enabled
                        properties:
                          enabled:
                            description: Whether the checks run.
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
              description: What is deployed, and how its rollout stands.
              properties:
                status:
                  description: OK once every rollout is complete, or else Updating, Failure or N/A.
                  type: string
                version:
                  description: The version of the last successful deploy.
                  type: string
                uiUrl:
                  description: Deck's URL, or empty while it is unknown.
                  type: string
                apiUrl:
                  description: Gate's URL, or empty while it is unknown.
                  type: string
                serviceCount:
                  description: The number of services.
                  type: integer
                accountCount:
                  description: The number of SpinnakerAccounts that Clouddriver has.
                  type: integer
                services:
                  description: Each Deployment.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        description: The Deployment's name.
                        type: string
                      image:
                        description: The image of its main container.
                        type: string
                      replicas:
                        description: Its Pods.
                        type: integer
                        format: int32
                      readyReplicas:
                        description: Its ready Pods.
                        type: integer
                        format: int32
                lastDeployed:
                  description: Each input of the last successful deploy.
                  type: object
                  additionalProperties:
                    type: object
                    required:
                      - hash
                    properties:
                      hash:
                        description: A digest of the input.
                        type: string
                      lastUpdatedAt:
                        description: When it was last deployed with a change.
                        type: string
                        format: date-time
                        nullable: true
                images:
                  description: The images of this version, by service. They are kept for as long as the
                    version is unchanged.
                  type: object
                  additionalProperties:
                    type: string
                upgradedFrom:
                  description: The version before the last change of version. It is kept until the spec
                    is next edited.
                  type: string
                deployDigest:
                  description: Written by release 0.2, and removed by the next run.
                  type: string
                defaultsRevision:
                  description: Which of Watchbill's defaults the install has. It keeps those that it started
                    with.
                  type: integer
                  format: int32
                warnings:
                  description: What is accepted but has no effect or looks wrong, such as an unknown key.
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
