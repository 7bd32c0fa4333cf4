---
group: spinnaker.io
version: v1alpha2
scope: Namespaced
names:
  kind: SpinnakerService
  listKind: SpinnakerServiceList
  plural: spinnakerservices
  singular: spinnakerservice
  shortNames: [spinsvc]
role: spinnaker_service
finalizer: watchbill.dev/finalizer
description: A whole Spinnaker install. A namespace can hold one.
required: [spec]
columns:
  - {name: version, type: string, jsonPath: .status.version}
  - {name: lastConfigured, type: date, jsonPath: .status.lastDeployed.config.lastUpdatedAt}
  - {name: status, type: string, jsonPath: .status.status}
  - {name: services, type: number, jsonPath: .status.serviceCount}
  - {name: url, type: string, jsonPath: .status.uiUrl}
  - {name: apiUrl, type: string, jsonPath: .status.apiUrl, priority: 1}
spec:
  description: What to install, and how to expose it.
  required: [spinnakerConfig]
  properties:
    spinnakerConfig:
      description: Spinnaker's configuration, in the layout that Halyard used.
      type: object
      properties:
        config:
          description: One Halyard deployment configuration. It needs version and a store in persistentStorage.
          type: object
          x-kubernetes-preserve-unknown-fields: true
        profiles:
          description: >-
            Spring properties by service, which win over the generated ones. The key spinnaker reaches every JVM
            service, and deck takes settings-local.js.
          type: object
          x-kubernetes-preserve-unknown-fields: true
        service-settings:
          description: Image, endpoint and pod settings by service. The key spinnaker gives defaults to the JVM services.
          type: object
          x-kubernetes-preserve-unknown-fields: true
        files:
          description: Files as text or base64, by relative path with __ for each slash.
          type: object
          additionalProperties: {type: string}
    bomRef:
      description: A ConfigMap in this namespace that holds the release's bill of materials. A new 1.x install needs one.
      type: object
      required: [name]
      properties:
        name:
          description: The ConfigMap's name.
          type: string
          maxLength: 253
          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
        key: {description: "The BOM's key. By default <version>.yml, or else the only key.", type: string}
    imageRegistry:
      description: Replaces the registry and path of every image that no artifactId names, as in mirror.example.com/spinnaker.
      type: string
    expose:
      description: How Deck and Gate are reached from outside the cluster.
      type: object
      properties:
        type:
          description: service publishes their Services. ingress takes their URLs from Ingresses that you provide.
          type: string
        allowAnonymous:
          description: Allows a Gate with no login on a public load balancer. Whoever reaches it can deploy with Spinnaker's accounts.
          type: boolean
        service:
          description: Settings of the exposed Services.
          type: object
          properties:
            type: &type {description: "The Service's type, such as LoadBalancer.", type: string}
            annotations: &annotations
              description: The Service's annotations.
              type: object
              additionalProperties: {type: string}
            publicPort: &port
              description: The Service's port. By default that of overrideBaseUrl, or else 80.
              type: integer
              format: int32
              minimum: 0
              maximum: 65535
            overrides:
              description: Settings for deck, gate or gate-x509 alone.
              type: object
              additionalProperties:
                type: object
                properties: {type: *type, annotations: *annotations, publicPort: *port}
    redisVolume:
      description: The claim that holds the bundled Redis's data, such as Orca's pipeline history.
      type: object
      properties:
        enabled:
          description: By default a new install has a claim, and a running Redis stays as it is. A change replaces Redis's pod.
          type: boolean
        storageClassName: {description: The claim's StorageClass. By default the cluster's default., type: string}
        size:
          description: The claim's size. By default 8Gi.
          type: string
          pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[kMGTPE])?$
    accounts:
      description: Whether SpinnakerAccounts are used.
      type: object
      properties:
        enabled: {description: Gives Clouddriver the enabled SpinnakerAccounts of this namespace., type: boolean}
        dynamic: {description: "Has no effect. Accounts are always picked up at once, by a rollout.", type: boolean}
    kustomize:
      description: Patches for the generated objects, by service. Each is inline YAML or JSON.
      type: object
      additionalProperties:
        type: object
        properties:
          deployment:
            description: Patches for the Deployment.
            type: object
            properties: &patches
              patches:
                description: Merge patches, which replace lists whole. They are applied first.
                type: array
                items: {type: string}
              patchesJson6902: {description: A JSON patch. It is applied second., type: string}
              patchesStrategicMerge:
                description: Strategic merge patches. They are applied last.
                type: array
                items: {type: string}
          service:
            description: Patches for the Service.
            type: object
            properties: *patches
    validation:
      description: Switches for the checks of providers' accounts. All checks are structural and offline.
      type: object
      properties:
        failOnError: &failOnError {description: "If false, what these checks find is only a warning.", type: boolean}
        failFast: {description: Has no effect. All faults are reported together., type: boolean}
        frequencySeconds: &frequency
          description: Has no effect. The checks are part of every run.
          x-kubernetes-int-or-string: true
        providers:
          description: By provider, with docker for dockerRegistry.
          type: object
          additionalProperties: &switch
            type: object
            required: [enabled]
            properties:
              enabled: {description: Whether the checks run., type: boolean}
              failOnError: *failOnError
              frequencySeconds: *frequency
        persistentStorage: &unused
          description: Has no effect. Armory's operator checked this section by calling the service.
          type: object
          additionalProperties: *switch
        metricStores: *unused
        notifications: *unused
        ci: *unused
        pubsub: *unused
        canary: *unused
status:
  description: What is deployed, and how its rollout stands.
  properties:
    status: {description: "OK once every rollout is complete, or else Updating, Failure or N/A.", type: string}
    version: {description: The version of the last successful deploy., type: string}
    uiUrl: {description: "Deck's URL, or empty while it is unknown.", type: string}
    apiUrl: {description: "Gate's URL, or empty while it is unknown.", type: string}
    serviceCount: {description: The number of services., type: integer}
    accountCount: {description: The number of SpinnakerAccounts that Clouddriver has., type: integer}
    services:
      description: Each Deployment.
      type: array
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        required: [name]
        properties:
          name: {description: The Deployment's name., type: string}
          image: {description: The image of its main container., type: string}
          replicas: {description: Its Pods., type: integer, format: int32}
          readyReplicas: {description: Its ready Pods., type: integer, format: int32}
    lastDeployed:
      description: Each input of the last successful deploy.
      type: object
      additionalProperties:
        type: object
        required: [hash]
        properties:
          hash: {description: A digest of the input., type: string}
          lastUpdatedAt:
            description: When it was last deployed with a change.
            type: string
            format: date-time
            nullable: true
    images:
      description: The images of this version, by service. They are kept for as long as the version is unchanged.
      type: object
      additionalProperties: {type: string}
    upgradedFrom:
      description: The version before the last change of version. It is kept until the spec is next edited.
      type: string
    deployDigest:
      description: Written by release 0.2, and removed by the next run.
      type: string
    defaultsRevision:
      description: Which of Watchbill's defaults the install has. It keeps those that it started with.
      type: integer
      format: int32
    warnings:
      description: What is accepted but has no effect or looks wrong, such as an unknown key.
      type: array
      items: {type: string}
---
group: spinnaker.io
version: v1alpha2
scope: Namespaced
names:
  kind: SpinnakerAccount
  listKind: SpinnakerAccountList
  plural: spinnakeraccounts
  singular: spinnakeraccount
  shortNames: [spinaccount]
role: spinnaker_account
finalizer: watchbill.dev/finalizer
description: An account for the namespace's SpinnakerService, if that sets spec.accounts.enabled.
required: [spec]
columns:
  - {name: type, type: string, jsonPath: .spec.type}
  - {name: lastValidated, type: date, jsonPath: .status.lastValidatedTime}
  - {name: reason, type: string, jsonPath: .status.invalidReason, priority: 1}
spec:
  description: The account. Its name is this resource's.
  required: [enabled, type]
  properties:
    enabled: {description: Whether Clouddriver gets the account., type: boolean}
    type: {description: The provider. Only Kubernetes is implemented., type: string}
    permissions:
      description: "The roles that may READ, WRITE and EXECUTE. With none, everyone may. READ needs Fiat."
      type: object
      additionalProperties:
        type: array
        items: {type: string}
    settings:
      description: Further fields of Clouddriver's account, such as namespaces.
      type: object
      x-kubernetes-preserve-unknown-fields: true
    kubernetes:
      description: The credentials. The first that is set of kubeconfigFile, kubeconfig, kubeconfigSecret and useServiceAccount is used.
      type: object
      properties:
        kubeconfigFile: {description: "A path in Clouddriver's container, or an encryptedFile reference.", type: string}
        kubeconfig:
          description: A kubeconfig's content.
          type: object
          x-kubernetes-preserve-unknown-fields: true
        kubeconfigSecret:
          description: A Secret in this namespace that holds a kubeconfig.
          type: object
          required: [name, key]
          properties:
            name: {description: The Secret's name., type: string}
            key: {description: The kubeconfig's key., type: string}
        useServiceAccount: {description: Uses Clouddriver's own service account., type: boolean}
    validation:
      description: A switch for the checks of settings.
      type: object
      properties:
        enabled: {description: Whether the checks run. By default they do., type: boolean}
        failOnError: {description: "If false, what these checks find is only a warning.", type: boolean}
        frequencySeconds:
          description: Has no effect. The checks are part of every run.
          x-kubernetes-int-or-string: true
status:
  description: Whether the account is valid.
  properties:
    invalidReason: {description: "What is wrong with the account, or empty.", type: string}
    lastValidatedAt:
      description: When the spec or the result last changed, as a Unix time.
      type: object
      nullable: true
      properties:
        seconds: {description: Whole seconds., type: integer, format: int64}
        nanos: {description: Nanoseconds after them., type: integer, format: int32}
    lastValidatedTime: {description: The same moment as a date and time., type: string, format: date-time}
    warnings:
      description: What is accepted but looks wrong, such as an unknown setting.
      type: array
      items: {type: string}
