# HA Clouddriver and Echo, single sign-on, roles, SQL, an external Redis, canary.
# It makes 13 Deployments: deck, gate, orca, front50, rosco, igor, fiat, kayenta,
# clouddriver-{caching,rw,ro} and echo-{scheduler,worker}; no spin-redis.
# For real use, fill in the Secret, give the ServiceAccounts their rights, and add
# the pull Secret mirror-pull, the databases, and Ingresses for both hosts.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: spin-deployer
  namespace: spinnaker
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: spin-storage
  namespace: spinnaker
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-credentials
  namespace: spinnaker
stringData:
  oauth-secret: replace-me
  jenkins-token: replace-me
  slack-token: replace-me
  database: replace-me
  database-schema: replace-me
  storefront-eu.kubeconfig: replace-me
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: production
  namespace: spinnaker
spec:
  expose:
    type: service
    service:
      type: ClusterIP  # both Services listen on 443, taken from overrideBaseUrl
  kustomize:
    gate:
      deployment:
        patchesStrategicMerge:
          - |
            spec:
              template:
                spec:
                  containers:
                    - name: gate
                      securityContext:
                        allowPrivilegeEscalation: false
    orca:
      deployment:
        patches:
          - |
            spec:
              minReadySeconds: 20
        patchesJson6902: |
          - op: add
            path: /spec/revisionHistoryLimit
            value: 4
  spinnakerConfig:
    config:
      version: "2026.2.3"
      timezone: Etc/UTC
      stats:
        enabled: false
      features:
        pipelineTemplates: true
      persistentStorage:
        persistentStoreType: sql
        sql:
          jdbcUrl: jdbc:mysql://db.example.com:3306/front50
          dialect: MYSQL  # or MARIADB: the URL does not tell them apart
          user: spinnaker_app
          password: encrypted:k8s!n:prod-credentials!k:database
          migration:  # the account that may change the schema
            user: spinnaker_schema
            password: encrypted:k8s!n:prod-credentials!k:database-schema
          orca: {enabled: true}  # in the database orca of the same server
          clouddriver:
            enabled: true
            jdbcUrl: jdbc:mysql://cache-db.example.com:3306/clouddriver
      deploymentEnvironment:
        haServices:
          clouddriver:
            enabled: true
            disableClouddriverRoDeck: true
          echo:
            enabled: true
        livenessProbeConfig:
          enabled: true
          initialDelaySeconds: 420
        customSizing:
          spin-gate:
            replicas: 2
            requests: {cpu: 400m, memory: 1536Mi}
            limits: {memory: 1536Mi}
          spin-orca:
            replicas: 2
            requests: {cpu: 750m, memory: 3Gi}
            limits: {memory: 3Gi}
          spin-clouddriver-ro:
            replicas: 3
          clouddriver-caching:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
        tolerations:
          clouddriver:  # the base name covers every variant
            - {key: pool, operator: Equal, value: delivery, effect: NoSchedule}
        affinity:
          spin-gate:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {cluster: spin-gate}
        hostAliases:
          spin-igor:
            - ip: 192.0.2.40
              hostnames: [builds.example.com]
        initContainers:
          spin-front50:
            - name: await-database
              image: registry.example.com/tools/netcheck:2.1
              args: [db.example.com, "3306"]
        sidecars:
          spin-rosco:
            - name: chart-sync
              dockerImage: registry.example.com/tools/chart-sync:1.8
              mountPath: /srv/charts
              env: {SYNC_SECONDS: "120"}
      security:
        uiSecurity:
          overrideBaseUrl: https://deliver.example.com
        apiSecurity:
          overrideBaseUrl: https://deliver-api.example.com
          corsAccessPattern: ^https://deliver\.example\.com$
        authn:
          oauth2:
            enabled: true
            provider: GOOGLE
            client:
              clientId: example-delivery-client
              clientSecret: encrypted:k8s!n:prod-credentials!k:oauth-secret
              preEstablishedRedirectUri: https://deliver-api.example.com/login/oauth2/code/google
            userInfoRequirements:
              hd: example.com
        authz:
          enabled: true
          groupMembership:
            service: FILE
            file:
              path: team-roles.yml
      providers:
        kubernetes:
          enabled: true
          primaryAccount: home
          accounts:
            - name: home
              serviceAccount: true
              omitNamespaces: [kube-system]
            - name: storefront-eu
              kubeconfigFile: encryptedFile:k8s!n:prod-credentials!k:storefront-eu.kubeconfig
              onlySpinnakerManaged: true
              permissions:
                READ: [developers, release-managers]
                WRITE: [release-managers]
      artifacts:
        helm:
          enabled: true
          accounts:
            - name: house-charts
              repository: https://charts.example.com
      ci:
        jenkins:
          enabled: true
          masters:
            - name: builds
              address: https://builds.example.com
              username: spinnaker
              password: encrypted:k8s!n:prod-credentials!k:jenkins-token
      notifications:
        slack:
          enabled: true
          botName: shipbot
          token: encrypted:k8s!n:prod-credentials!k:slack-token
      canary:
        enabled: true
        defaultMetricsAccount: fleet-metrics
        defaultMetricsStore: prometheus
        defaultStorageAccount: canary-results
        serviceIntegrations:
          - name: prometheus
            enabled: true
            accounts:
              - name: fleet-metrics
                endpoint: {baseUrl: "https://metrics.example.com"}
                supportedTypes: [METRICS_STORE]
          - name: aws
            enabled: true
            s3Enabled: true
            accounts:
              - name: canary-results
                bucket: example-spinnaker-prod
                region: eu-central-1
                rootFolder: canary
                supportedTypes: [CONFIGURATION_STORE, OBJECT_STORE]
    service-settings:
      spinnaker:  # the nine JVM base services; the HA variants below repeat it
        env: &java
          JAVA_OPTS: -XX:MaxRAMPercentage=70.0
      redis:
        skipLifeCycleManagement: true
        overrideBaseUrl: redis://cache.example.com:6379
      deck:
        artifactId: registry.example.com/mirror/deck:2026.2.3
        kubernetes:
          imagePullSecrets: [mirror-pull]
      gate:
        kubernetes:
          useExecHealthCheck: false
          deploymentStrategy:
            type: rollingUpdate
            strategySettings: {maxSurge: "1", maxUnavailable: "0"}
      kayenta:
        kubernetes: {serviceAccountName: spin-storage}
      clouddriver-caching:
        env: *java
        kubernetes:
          serviceAccountName: spin-deployer
          nodeSelector: {pool: delivery}
      clouddriver-rw:
        env: *java
        kubernetes: {serviceAccountName: spin-deployer}
      clouddriver-ro:
        env: *java
        kubernetes: {serviceAccountName: spin-deployer}
      echo-scheduler: {env: *java}
      echo-worker: {env: *java}
    profiles:
      spinnaker:
        logging:
          level: {root: INFO}
      deck:
        settings-local.js: |
          window.spinnakerSettings.defaultInstancePort = 8080;
      gate:
        server:
          forward-headers-strategy: native
    files:
      team-roles.yml: |
        users:
          - username: ines@example.com
            roles: [release-managers]
          - username: tomas@example.com
            roles: [developers]
      profiles__rosco__packer__stamp-image.sh: |
        #!/bin/sh
        date -u > /etc/image-baked-at
