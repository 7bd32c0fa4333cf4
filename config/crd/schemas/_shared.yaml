---
# What every kind has. `make generate` merges it into each kind's own file, which wins, to make ../bases.
spec:
  suspend:
    description: >-
      Stops writes and timers, but not deletion. The annotation watchbill.dev/suspend does the same, and is not
      reverted by a GitOps tool.
    type: boolean
  deletionPolicy:
    description: Whether what this resource made goes with it (Delete, the default) or stays (Orphan).
    type: string
    enum: [Delete, Orphan]
  adopt:
    description: >-
      Take over wanted objects that already exist, if they have no controller or their controller has gone.
    type: boolean
namespacedSpec:
  serviceAccountName:
    description: >-
      A service account in this namespace, whose rights are used for everything but this resource's own status,
      finalizer and Events.
    type: string
    maxLength: 253
    pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$
clusterSpec:
  serviceAccount:
    description: >-
      The service account whose rights are used for everything but this resource's own status, finalizer and Events.
      Without one, the operator's are.
    type: object
    required: [namespace, name]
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
  observedGeneration:
    description: The generation of the spec that the last run read.
    type: integer
    format: int64
    default: -1
  outcome:
    description: How the last run ended. One of ok, waiting, retry, terminal, suspended and observing.
    type: string
  conditions:
    description: >-
      Ready says whether the resource has reached its spec, and if not, why. While it is not, Reconciling says that
      the operator is waiting or retrying, and Stalled that waiting cannot help.
    type: array
    items:
      type: object
      required: [type, status]
      properties:
        type: {description: What the condition is about., type: string, maxLength: 316}
        status: {description: Whether it holds., type: string, enum: ["True", "False", Unknown]}
        reason: {description: One word for the cause., type: string, maxLength: 1024}
        message: {description: The cause in full., type: string, maxLength: 32768}
        lastTransitionTime: {description: When the status last changed., type: string, format: date-time}
        observedGeneration: {description: The generation that it describes., type: integer, format: int64}
  observed:
    description: What the last run looked at. The resource runs again when any of it changes.
    type: array
    items:
      type: object
      required: [apiVersion, kind, version]
      properties:
        apiVersion: {description: The API version of the object or group., type: string}
        kind: {description: Its kind., type: string}
        namespace: {description: "Its namespace, if it has one.", type: string}
        name: {description: The object's name. A group has none., type: string}
        selector:
          description: The label selector that chooses a group's members.
          type: object
          x-kubernetes-preserve-unknown-fields: true
        namespaces:
          description: The only namespaces in which a group has members.
          type: array
          items: {type: string}
        fields:
          description: The only fields that were used, each as a path of keys. A change to any other starts no run.
          type: array
          items: {type: array, items: {type: string}}
        digest: {description: A digest of those fields' values. A Secret has none., type: string}
        controller: {description: The UID of the controller that a group's members have., type: string}
        version: {description: "The version that was seen, or absent, or not-served.", type: string}
        output: {description: Set for an object that the resource writes., type: boolean}
        manifest: {description: Read only from a status that release 0.2 or earlier wrote., type: string}
  ledger:
    description: The operator's record of each object that the resource has made, as JSON in gzip and base64.
    type: string
  inventory:
    description: The names of the ledger's objects. Each is stored before the first write to it.
    type: array
    items:
      type: object
      required: [apiVersion, kind]
      properties:
        apiVersion: {description: The objects' API version., type: string}
        kind: {description: Their kind., type: string}
        namespace: {description: "Their namespace, if they have one.", type: string}
        names:
          description: Their names. Without any, all objects of the kind there are searched.
          type: array
          items: {type: string}
  repairCount:
    description: How many changes by others the resource has undone.
    type: integer
  repairs:
    description: Read only from a status that release 0.2 or earlier wrote, and moved to the ledger.
    type: array
    items:
      type: object
      required: [object, manifest, count, lastAt]
      properties:
        object: {description: The object., type: string}
        manifest: {description: A digest of the manifest that was restored., type: string}
        count: {description: The repairs in a row., type: integer}
        lastAt: {description: When the last was made., type: string, format: date-time}
  jobs:
    description: Up to 100 of the ledger's finished Jobs that have a TTL. None is run again for the same manifest.
    type: array
    items:
      type: object
      required: [namespace, name, uid, manifest, outcome, reason, message]
      properties:
        namespace: {description: The Job's namespace., type: string}
        name: {description: Its name., type: string}
        uid: {description: Its UID., type: string}
        manifest: {description: A digest of the manifest that ran., type: string}
        outcome: {description: The condition that it ended with., type: string, enum: [Complete, Failed]}
        reason: {description: That condition's reason., type: string}
        message: {description: That condition's message., type: string}
  recreating:
    description: Read only from a status that release 0.2 wrote, and moved to the ledger.
    type: array
    items:
      type: object
      required: [object, replicas]
      properties:
        object: {description: The workload., type: string}
        replicas: {description: The replica count that it gets back., type: integer}
  recheckAt:
    description: When the resource is to run again, even if nothing changes.
    type: string
    format: date-time
  recheckEvery:
    description: How often the resource is to run, as a duration.
    type: string
  lastHandledReconcileAt:
    description: The last value of the annotation watchbill.dev/reconcile-at that a run has answered.
    type: string
  lastHandledWake:
    description: The last value of the annotation watchbill.dev/wake that a run has answered.
    type: string
  fingerprint:
    description: Stands for the version and settings of the operator that made the last run.
    type: string
columns:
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
