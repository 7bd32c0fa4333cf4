apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-caching
  name: spin-clouddriver-caching-files-475503b4bd
  namespace: spinnaker
stringData:
  clouddriver-caching.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-caching/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  clouddriver-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  clouddriver.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-caching/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-ro
  name: spin-clouddriver-ro-files-6818e4624b
  namespace: spinnaker
stringData:
  clouddriver-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  clouddriver-ro.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    caching:
      writeEnabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-ro/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  clouddriver.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-ro/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-rw
  name: spin-clouddriver-rw-files-75109d1616
  namespace: spinnaker
stringData:
  clouddriver-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  clouddriver-rw.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    caching:
      writeEnabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-rw/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  clouddriver.yml: |
    appengine:
      accounts: []
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    aws:
      accounts: []
      defaultKeyPairTemplate: "{{name}}-keypair"
      defaultRegions:
      - name: us-west-2
      defaults:
        iamRole: BaseIAMRole
      enabled: false
    azure:
      accounts: []
      enabled: false
    cloudfoundry:
      accounts: []
      enabled: false
    cloudrun:
      accounts: []
      enabled: false
    dcos:
      accounts: []
      enabled: false
    dockerRegistry:
      accounts: []
      enabled: false
    ecs:
      accounts: []
      enabled: false
    google:
      accounts: []
      enabled: false
    huaweicloud:
      accounts: []
      enabled: false
    kubernetes:
      accounts:
      - cacheThreads: 1
        name: home
        omitNamespaces:
        - kube-system
        providerVersion: V2
        serviceAccount: true
      - cacheThreads: 1
        kubeconfigFile: "/opt/clouddriver-rw/secrets/prod-credentials/storefront-eu.kubeconfig"
        name: storefront-eu
        onlySpinnakerManaged: true
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
      enabled: true
      primaryAccount: home
    oracle:
      accounts: []
      enabled: false
    redis:
      cache:
        enabled: false
      taskRepository:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 7002
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/clouddriver/plugins"
        strict-plugin-loading: false
    sql:
      cache:
        enabled: true
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
          password: "${CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://cache-db.example.com:3306/clouddriver"
        password: "${CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
      taskRepository:
        enabled: true
    tencentcloud:
      accounts: []
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-deck
  name: spin-deck-files-127678af27
  namespace: spinnaker
stringData:
  settings-local.js: |
    window.spinnakerSettings.defaultInstancePort = 8080;
  settings.js: |
    'use strict';

    window.spinnakerSettings = {
      version: "2026.2.3",
      gateUrl: "https://deliver-api.example.com",
      authEnabled: true,
      authEndpoint: "https://deliver-api.example.com/auth/user",
      bakeryDetailUrl: "https://deliver-api.example.com/bakery/logs/{{context.region}}/{{context.status.resourceId}}",
      defaultInstancePort: 80,
      defaultTimeZone: "Etc/UTC",
      feature: {
        canary: false,
        chaosMonkey: false,
        dynamicRollbackTimeout: false,
        fiatEnabled: true,
        pipelineTemplates: true,
        roscoMode: true,
      },
      canary: {
        featureDisabled: false,
        atlasWebComponentsUrl: "",
        defaultJudge: "NetflixACAJudge-v1.0",
        metricsAccountName: "fleet-metrics",
        metricStore: "prometheus",
        storageAccountName: "canary-results",
        reduxLogger: true,
        showAllConfigs: true,
        stagesEnabled: true,
        templatesEnabled: true,
      },
      notifications: {
        cdevents: { enabled: true },
        email: { enabled: true },
        githubStatus: { enabled: false },
        googlechat: { enabled: true },
        microsoftteams: { enabled: true },
        pubsub: { enabled: true },
        slack: {
          enabled: true,
          botName: "shipbot",
        },
        sms: { enabled: false },
      },
      providers: {
        kubernetes: {},
        "appengine": { defaults: {"account": ""} },
        "aws": { defaults: {"account": "", "region": ""} },
        "azure": { defaults: {"account": "", "region": "westus"} },
        "cloudfoundry": { defaults: {"account": ""} },
        "cloudrun": { defaults: {"account": ""} },
        "dcos": { defaults: {"account": ""} },
        "ecs": { defaults: {"account": ""} },
        "gce": { defaults: {"account": "", "region": "us-central1", "zone": "us-central1-f"} },
        "huaweicloud": { defaults: {"account": "", "region": ""} },
        "oracle": { defaults: {"account": "", "region": ""} },
        "tencentcloud": { defaults: {"account": "", "region": ""} },
      },
    };
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-echo-scheduler
  name: spin-echo-scheduler-files-df07e034ec
  namespace: spinnaker
stringData:
  echo-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  echo-scheduler.yml: |
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: Etc/UTC
    pubsub:
      enabled: false
      google:
        enabled: false
    redis:
      connection: "redis://cache.example.com:6379"
    scheduler:
      enabled: true
    server:
      address: "0.0.0.0"
      port: 8089
    slack:
      botName: shipbot
      enabled: true
      token: "${ECHO_SCHEDULER_PROD_CREDENTIALS_SLACK_TOKEN}"
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      baseUrl: "https://deliver.example.com"
      extensibility:
        plugins-root-path: "/opt/echo/plugins"
        strict-plugin-loading: false
    stats:
      connectionTimeoutMillis: 3000
      deploymentMethod:
        type: kubernetes_operator
        version: watchbill
      enabled: false
      endpoint: "https://stats.spinnaker.io"
      instanceId: "37EPGYT5F7QQ976A4DVPARQDAY"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  echo.yml: |
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: Etc/UTC
    pubsub:
      enabled: false
      google:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 8089
    slack:
      botName: shipbot
      enabled: true
      token: "${ECHO_SCHEDULER_PROD_CREDENTIALS_SLACK_TOKEN}"
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      baseUrl: "https://deliver.example.com"
      extensibility:
        plugins-root-path: "/opt/echo/plugins"
        strict-plugin-loading: false
    stats:
      connectionTimeoutMillis: 3000
      deploymentMethod:
        type: kubernetes_operator
        version: watchbill
      enabled: false
      endpoint: "https://stats.spinnaker.io"
      instanceId: "37EPGYT5F7QQ976A4DVPARQDAY"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-echo-worker
  name: spin-echo-worker-files-97026d1d66
  namespace: spinnaker
stringData:
  echo-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  echo-worker.yml: |
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: Etc/UTC
    pubsub:
      enabled: false
      google:
        enabled: false
    scheduler:
      enabled: false
    server:
      address: "0.0.0.0"
      port: 8089
    slack:
      botName: shipbot
      enabled: true
      token: "${ECHO_WORKER_PROD_CREDENTIALS_SLACK_TOKEN}"
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      baseUrl: "https://deliver.example.com"
      extensibility:
        plugins-root-path: "/opt/echo/plugins"
        strict-plugin-loading: false
    stats:
      connectionTimeoutMillis: 3000
      deploymentMethod:
        type: kubernetes_operator
        version: watchbill
      enabled: false
      endpoint: "https://stats.spinnaker.io"
      instanceId: "37EPGYT5F7QQ976A4DVPARQDAY"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  echo.yml: |
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: Etc/UTC
    pubsub:
      enabled: false
      google:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 8089
    slack:
      botName: shipbot
      enabled: true
      token: "${ECHO_WORKER_PROD_CREDENTIALS_SLACK_TOKEN}"
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      baseUrl: "https://deliver.example.com"
      extensibility:
        plugins-root-path: "/opt/echo/plugins"
        strict-plugin-loading: false
    stats:
      connectionTimeoutMillis: 3000
      deploymentMethod:
        type: kubernetes_operator
        version: watchbill
      enabled: false
      endpoint: "https://stats.spinnaker.io"
      instanceId: "37EPGYT5F7QQ976A4DVPARQDAY"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-fiat
  name: spin-fiat-files-4fd003177e
  namespace: spinnaker
stringData:
  fiat-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  fiat-overrides.yml: |
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
  fiat.yml: |
    auth:
      enabled: true
      groupMembership:
        file:
          path: "/opt/spinnaker/dependencies/team-roles.yml"
        service: FILE
    server:
      address: "0.0.0.0"
      port: 7003
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/fiat/plugins"
        strict-plugin-loading: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-fiat
  name: spin-fiat-files-651bae9f4c
  namespace: spinnaker
stringData:
  team-roles.yml: |
    users:
      - username: ines@example.com
        roles: [release-managers]
      - username: tomas@example.com
        roles: [developers]
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-front50
  name: spin-front50-files-d4747512f6
  namespace: spinnaker
stringData:
  front50-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  front50.yml: |
    server:
      address: "0.0.0.0"
      port: 8080
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      azs:
        enabled: false
      extensibility:
        plugins-root-path: "/opt/front50/plugins"
        strict-plugin-loading: false
      gcs:
        enabled: false
        rootFolder: front50
      oracle:
        enabled: false
      redis:
        enabled: false
        host: cache.example.com
        port: 6379
      s3:
        enabled: false
        rootFolder: front50
    sql:
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://db.example.com:3306/front50"
          password: "${FRONT50_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://db.example.com:3306/front50"
        password: "${FRONT50_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-gate
  name: spin-gate-files-a5b5a702f3
  namespace: spinnaker
stringData:
  gate-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
    server:
      forward-headers-strategy: native
  gate-overrides.yml: |
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
      echo:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
  gate.yml: |
    cors:
      allowedOriginsPattern: "^https://deliver\\.example\\.com$"
    integrations:
      gremlin:
        baseUrl: "https://api.gremlin.com/v1"
        enabled: false
    security:
      basic:
        enabled: true
    server:
      address: "0.0.0.0"
      port: 8084
      ssl:
        enabled: false
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/gate/plugins"
        strict-plugin-loading: false
    spring:
      security:
        oauth2:
          client:
            provider:
              google:
                authorization-uri: "https://accounts.google.com/o/oauth2/v2/auth"
                token-uri: "https://www.googleapis.com/oauth2/v4/token"
                user-info-uri: "https://www.googleapis.com/oauth2/v3/userinfo"
            registration:
              google:
                client-id: example-delivery-client
                client-secret: "${GATE_PROD_CREDENTIALS_OAUTH_SECRET}"
                redirect-uri: "https://deliver-api.example.com/login/oauth2/code/google"
                scope: "profile,email"
              userInfoMapping:
                email: email
                firstName: given_name
                lastName: family_name
              userInfoRequirements:
                hd: example.com
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-igor
  name: spin-igor-files-3e107bf0bb
  namespace: spinnaker
stringData:
  igor-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  igor-overrides.yml: |
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
      echo:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
  igor.yml: |
    artifactory:
      enabled: false
    artifacts:
      helm:
        accounts:
        - name: house-charts
          repository: "https://charts.example.com"
        enabled: true
    codebuild:
      enabled: false
    concourse:
      enabled: false
    gcb:
      enabled: false
    jenkins:
      enabled: true
      masters:
      - address: "https://builds.example.com"
        name: builds
        password: "${IGOR_PROD_CREDENTIALS_JENKINS_TOKEN}"
        username: spinnaker
    nexus:
      enabled: false
    server:
      address: "0.0.0.0"
      port: 8088
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/igor/plugins"
        strict-plugin-loading: false
    travis:
      enabled: false
    wercker:
      enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-kayenta
  name: spin-kayenta-files-d788d8eed7
  namespace: spinnaker
stringData:
  kayenta-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  kayenta.yml: |
    kayenta:
      aws:
        accounts:
        - bucket: example-spinnaker-prod
          name: canary-results
          region: eu-central-1
          rootFolder: canary
          supportedTypes:
          - CONFIGURATION_STORE
          - OBJECT_STORE
        enabled: true
      prometheus:
        accounts:
        - endpoint:
            baseUrl: "https://metrics.example.com"
          name: fleet-metrics
          supportedTypes:
          - METRICS_STORE
        enabled: true
      s3:
        enabled: true
    security:
      basic:
        enabled: true
    server:
      address: "0.0.0.0"
      port: 8090
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/kayenta/plugins"
        strict-plugin-loading: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-orca
  name: spin-orca-files-772726f7ba
  namespace: spinnaker
stringData:
  orca-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  orca-overrides.yml: |
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
      echo:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
  orca.yml: |
    clouddriver:
      readonly:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
    executionRepository:
      redis:
        enabled: false
      sql:
        enabled: true
    integrations:
      gremlin:
        baseUrl: "https://api.gremlin.com/v1"
        enabled: false
    monitor:
      activeExecutions:
        redis: false
    pipelineTemplate:
      enabled: true
    pipelineTemplates:
      enabled: true
    redis:
      connection: "redis://cache.example.com:6379"
    server:
      address: "0.0.0.0"
      port: 8083
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/orca/plugins"
        strict-plugin-loading: false
    sql:
      connectionPools:
        default:
          default: true
          dialect: MYSQL
          jdbcUrl: "jdbc:mysql://db.example.com:3306/orca"
          password: "${ORCA_PROD_CREDENTIALS_DATABASE}"
          user: spinnaker_app
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://db.example.com:3306/orca"
        password: "${ORCA_PROD_CREDENTIALS_DATABASE_SCHEMA}"
        user: spinnaker_schema
    webhook:
      trust:
        enabled: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-orca
  name: spin-orca-files-65bcc8c6c0
  namespace: spinnaker
stringData:
  shutdown.sh: |
    #!/usr/bin/env bash
    # Stops Orca from taking new work, and gives what it has time to finish.
    wget --no-check-certificate --output-document=/dev/null --header='Content-Type: application/json' \
      --post-data='{"enabled": "false"}' http://localhost:8083/admin/instance/enabled
    sleep 30
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco-files-e256b464b1
  namespace: spinnaker
stringData:
  rosco-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  rosco-overrides.yml: |
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
  rosco.yml: |
    redis:
      connection: "redis://cache.example.com:6379"
    server:
      address: "0.0.0.0"
      port: 8087
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      extensibility:
        plugins-root-path: "/opt/rosco/plugins"
        strict-plugin-loading: false
  spinnaker-local.yml: |
    logging:
      level:
        root: INFO
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Etc/UTC
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "https://deliver.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "https://deliver-api.example.com"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker:8090"
        enabled: true
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://cache.example.com:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco-files-1c311546db
  namespace: spinnaker
stringData:
  stamp-image.sh: |
    #!/bin/sh
    date -u > /etc/image-baked-at
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"clouddriver-caching"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: clouddriver-caching
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-clouddriver-caching
  name: spin-clouddriver-caching
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-clouddriver-caching
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 78d733d4f85ca4e50558
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: clouddriver-caching
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-clouddriver-caching
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: caching,local,caching-local
        - name: CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-credentials
        - name: CLOUDDRIVER_CACHING_PROD_CREDENTIALS_DATABASE_SCHEMA
          valueFrom:
            secretKeyRef:
              key: database-schema
              name: prod-credentials
        image: ghcr.io/spinnaker/clouddriver:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
          initialDelaySeconds: 420
        name: clouddriver-caching
        ports:
        - containerPort: 7002
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
        resources:
          limits:
            memory: 6Gi
          requests:
            cpu: '2'
            memory: 6Gi
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-clouddriver-caching-files-475503b4bd
        - mountPath: /opt/clouddriver-caching/secrets/prod-credentials
          name: volume-prod-credentials
      nodeSelector:
        pool: delivery
      serviceAccountName: spin-deployer
      terminationGracePeriodSeconds: 720
      tolerations:
      - effect: NoSchedule
        key: pool
        operator: Equal
        value: delivery
      volumes:
      - name: spin-clouddriver-caching-files-475503b4bd
        secret:
          secretName: spin-clouddriver-caching-files-475503b4bd
      - name: volume-prod-credentials
        secret:
          items:
          - key: storefront-eu.kubeconfig
            path: storefront-eu.kubeconfig
          secretName: prod-credentials
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-caching
  name: spin-clouddriver-caching
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 7002
    protocol: TCP
    targetPort: 7002
  selector:
    app: spin
    cluster: spin-clouddriver-caching
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"clouddriver-ro"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: clouddriver-ro
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-clouddriver-ro
  name: spin-clouddriver-ro
  namespace: spinnaker
spec:
  replicas: 3
  selector:
    matchLabels:
      app: spin
      cluster: spin-clouddriver-ro
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 78d733d4f85ca4e50558
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: clouddriver-ro
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-clouddriver-ro
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: ro,local,ro-local
        - name: CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-credentials
        - name: CLOUDDRIVER_RO_PROD_CREDENTIALS_DATABASE_SCHEMA
          valueFrom:
            secretKeyRef:
              key: database-schema
              name: prod-credentials
        image: ghcr.io/spinnaker/clouddriver:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
          initialDelaySeconds: 420
        name: clouddriver-ro
        ports:
        - containerPort: 7002
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-clouddriver-ro-files-6818e4624b
        - mountPath: /opt/clouddriver-ro/secrets/prod-credentials
          name: volume-prod-credentials
      serviceAccountName: spin-deployer
      terminationGracePeriodSeconds: 720
      tolerations:
      - effect: NoSchedule
        key: pool
        operator: Equal
        value: delivery
      volumes:
      - name: spin-clouddriver-ro-files-6818e4624b
        secret:
          secretName: spin-clouddriver-ro-files-6818e4624b
      - name: volume-prod-credentials
        secret:
          items:
          - key: storefront-eu.kubeconfig
            path: storefront-eu.kubeconfig
          secretName: prod-credentials
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-ro
  name: spin-clouddriver-ro
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 7002
    protocol: TCP
    targetPort: 7002
  selector:
    app: spin
    cluster: spin-clouddriver-ro
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"clouddriver-rw"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: clouddriver-rw
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-clouddriver-rw
  name: spin-clouddriver-rw
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-clouddriver-rw
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 78d733d4f85ca4e50558
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: clouddriver-rw
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-clouddriver-rw
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: rw,local,rw-local
        - name: CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-credentials
        - name: CLOUDDRIVER_RW_PROD_CREDENTIALS_DATABASE_SCHEMA
          valueFrom:
            secretKeyRef:
              key: database-schema
              name: prod-credentials
        image: ghcr.io/spinnaker/clouddriver:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
          initialDelaySeconds: 420
        name: clouddriver-rw
        ports:
        - containerPort: 7002
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7002/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-clouddriver-rw-files-75109d1616
        - mountPath: /opt/clouddriver-rw/secrets/prod-credentials
          name: volume-prod-credentials
      serviceAccountName: spin-deployer
      terminationGracePeriodSeconds: 720
      tolerations:
      - effect: NoSchedule
        key: pool
        operator: Equal
        value: delivery
      volumes:
      - name: spin-clouddriver-rw-files-75109d1616
        secret:
          secretName: spin-clouddriver-rw-files-75109d1616
      - name: volume-prod-credentials
        secret:
          items:
          - key: storefront-eu.kubeconfig
            path: storefront-eu.kubeconfig
          secretName: prod-credentials
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver-rw
  name: spin-clouddriver-rw
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 7002
    protocol: TCP
    targetPort: 7002
  selector:
    app: spin
    cluster: spin-clouddriver-rw
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"deck"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: deck
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-deck
  name: spin-deck
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-deck
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: deck
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-deck
    spec:
      containers:
      - image: registry.example.com/mirror/deck:2026.2.3
        livenessProbe:
          initialDelaySeconds: 420
          tcpSocket:
            port: 9000
        name: deck
        ports:
        - containerPort: 9000
        readinessProbe:
          tcpSocket:
            port: 9000
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-deck-files-127678af27
      imagePullSecrets:
      - name: mirror-pull
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-deck-files-127678af27
        secret:
          secretName: spin-deck-files-127678af27
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-deck
  name: spin-deck
  namespace: spinnaker
spec:
  ports:
  - name: deck-tcp
    port: 443
    protocol: TCP
    targetPort: 9000
  selector:
    app: spin
    cluster: spin-deck
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"echo-scheduler"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: echo-scheduler
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-echo-scheduler
  name: spin-echo-scheduler
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-echo-scheduler
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 06fbe38e9ec0fbcf22a9
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: echo-scheduler
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-echo-scheduler
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: scheduler,local,scheduler-local
        - name: ECHO_SCHEDULER_PROD_CREDENTIALS_SLACK_TOKEN
          valueFrom:
            secretKeyRef:
              key: slack-token
              name: prod-credentials
        image: ghcr.io/spinnaker/echo:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8089/health
          initialDelaySeconds: 420
        name: echo-scheduler
        ports:
        - containerPort: 8089
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8089/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-echo-scheduler-files-df07e034ec
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-echo-scheduler-files-df07e034ec
        secret:
          secretName: spin-echo-scheduler-files-df07e034ec
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-echo-scheduler
  name: spin-echo-scheduler
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8089
    protocol: TCP
    targetPort: 8089
  selector:
    app: spin
    cluster: spin-echo-scheduler
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"echo-worker"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: echo-worker
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-echo-worker
  name: spin-echo-worker
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-echo-worker
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 06fbe38e9ec0fbcf22a9
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: echo-worker
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-echo-worker
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: worker,local,worker-local
        - name: ECHO_WORKER_PROD_CREDENTIALS_SLACK_TOKEN
          valueFrom:
            secretKeyRef:
              key: slack-token
              name: prod-credentials
        image: ghcr.io/spinnaker/echo:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8089/health
          initialDelaySeconds: 420
        name: echo-worker
        ports:
        - containerPort: 8089
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8089/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-echo-worker-files-97026d1d66
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-echo-worker-files-97026d1d66
        secret:
          secretName: spin-echo-worker-files-97026d1d66
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-echo-worker
  name: spin-echo-worker
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8089
    protocol: TCP
    targetPort: 8089
  selector:
    app: spin
    cluster: spin-echo-worker
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"fiat"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: fiat
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-fiat
  name: spin-fiat
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-fiat
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: fiat
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-fiat
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: overrides,local
        image: ghcr.io/spinnaker/fiat:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7003/health
          initialDelaySeconds: 420
        name: fiat
        ports:
        - containerPort: 7003
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:7003/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-fiat-files-4fd003177e
        - mountPath: /opt/spinnaker/dependencies
          name: spin-fiat-files-651bae9f4c
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-fiat-files-4fd003177e
        secret:
          secretName: spin-fiat-files-4fd003177e
      - name: spin-fiat-files-651bae9f4c
        secret:
          secretName: spin-fiat-files-651bae9f4c
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-fiat
  name: spin-fiat
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 7003
    protocol: TCP
    targetPort: 7003
  selector:
    app: spin
    cluster: spin-fiat
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"front50"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: front50
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-front50
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 83b969e5f746fb191510
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: front50
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-front50
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: FRONT50_PROD_CREDENTIALS_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-credentials
        - name: FRONT50_PROD_CREDENTIALS_DATABASE_SCHEMA
          valueFrom:
            secretKeyRef:
              key: database-schema
              name: prod-credentials
        image: ghcr.io/spinnaker/front50:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8080/health
          initialDelaySeconds: 420
        name: front50
        ports:
        - containerPort: 8080
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8080/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-front50-files-d4747512f6
      initContainers:
      - args:
        - db.example.com
        - '3306'
        image: registry.example.com/tools/netcheck:2.1
        name: await-database
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-front50-files-d4747512f6
        secret:
          secretName: spin-front50-files-d4747512f6
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8080
    protocol: TCP
    targetPort: 8080
  selector:
    app: spin
    cluster: spin-front50
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"gate"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: gate
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-gate
  name: spin-gate
  namespace: spinnaker
spec:
  replicas: 2
  selector:
    matchLabels:
      app: spin
      cluster: spin-gate
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 22ba4524ee81d6c2f0b7
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: gate
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-gate
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                cluster: spin-gate
            topologyKey: kubernetes.io/hostname
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: overrides,local
        - name: GATE_PROD_CREDENTIALS_OAUTH_SECRET
          valueFrom:
            secretKeyRef:
              key: oauth-secret
              name: prod-credentials
        image: ghcr.io/spinnaker/gate:2026.2.3
        livenessProbe:
          httpGet:
            path: /health
            port: 8084
            scheme: HTTP
          initialDelaySeconds: 420
        name: gate
        ports:
        - containerPort: 8084
        readinessProbe:
          httpGet:
            path: /health
            port: 8084
            scheme: HTTP
        resources:
          limits:
            memory: 1536Mi
          requests:
            cpu: 400m
            memory: 1536Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-gate-files-a5b5a702f3
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-gate-files-a5b5a702f3
        secret:
          secretName: spin-gate-files-a5b5a702f3
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-gate
  name: spin-gate
  namespace: spinnaker
spec:
  ports:
  - name: gate-tcp
    port: 443
    protocol: TCP
    targetPort: 8084
  selector:
    app: spin
    cluster: spin-gate
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"igor"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: igor
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-igor
  name: spin-igor
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-igor
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: e040c2803aa8cbf26682
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: igor
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-igor
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: overrides,local
        - name: IGOR_PROD_CREDENTIALS_JENKINS_TOKEN
          valueFrom:
            secretKeyRef:
              key: jenkins-token
              name: prod-credentials
        image: ghcr.io/spinnaker/igor:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8088/health
          initialDelaySeconds: 420
        name: igor
        ports:
        - containerPort: 8088
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8088/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-igor-files-3e107bf0bb
      hostAliases:
      - hostnames:
        - builds.example.com
        ip: 192.0.2.40
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-igor-files-3e107bf0bb
        secret:
          secretName: spin-igor-files-3e107bf0bb
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-igor
  name: spin-igor
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8088
    protocol: TCP
    targetPort: 8088
  selector:
    app: spin
    cluster: spin-igor
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"kayenta"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: kayenta
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-kayenta
  name: spin-kayenta
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-kayenta
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: kayenta
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-kayenta
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        image: ghcr.io/spinnaker/kayenta:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8090/health
          initialDelaySeconds: 420
        name: kayenta
        ports:
        - containerPort: 8090
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8090/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-kayenta-files-d788d8eed7
      serviceAccountName: spin-storage
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-kayenta-files-d788d8eed7
        secret:
          secretName: spin-kayenta-files-d788d8eed7
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-kayenta
  name: spin-kayenta
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8090
    protocol: TCP
    targetPort: 8090
  selector:
    app: spin
    cluster: spin-kayenta
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"orca"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: orca
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-orca
  name: spin-orca
  namespace: spinnaker
spec:
  minReadySeconds: 20
  replicas: 2
  revisionHistoryLimit: 4
  selector:
    matchLabels:
      app: spin
      cluster: spin-orca
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        watchbill.dev/secrets-digest: 83b969e5f746fb191510
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: orca
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-orca
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: overrides,local
        - name: ORCA_PROD_CREDENTIALS_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-credentials
        - name: ORCA_PROD_CREDENTIALS_DATABASE_SCHEMA
          valueFrom:
            secretKeyRef:
              key: database-schema
              name: prod-credentials
        image: ghcr.io/spinnaker/orca:2026.2.3
        lifecycle:
          preStop:
            exec:
              command:
              - bash
              - /opt/spinnaker/scripts/shutdown.sh
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8083/health
          initialDelaySeconds: 420
        name: orca
        ports:
        - containerPort: 8083
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8083/health
        resources:
          limits:
            memory: 3Gi
          requests:
            cpu: 750m
            memory: 3Gi
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-orca-files-772726f7ba
        - mountPath: /opt/spinnaker/scripts
          name: spin-orca-files-65bcc8c6c0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-orca-files-772726f7ba
        secret:
          secretName: spin-orca-files-772726f7ba
      - name: spin-orca-files-65bcc8c6c0
        secret:
          secretName: spin-orca-files-65bcc8c6c0
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-orca
  name: spin-orca
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8083
    protocol: TCP
    targetPort: 8083
  selector:
    app: spin
    cluster: spin-orca
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"rosco"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: rosco
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-rosco
  name: spin-rosco
  namespace: spinnaker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-rosco
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: rosco
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-rosco
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=70.0
        - name: SPRING_PROFILES_ACTIVE
          value: overrides,local
        image: ghcr.io/spinnaker/rosco:2026.2.3
        livenessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8087/health
          initialDelaySeconds: 420
        name: rosco
        ports:
        - containerPort: 8087
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8087/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-rosco-files-e256b464b1
        - mountPath: /opt/rosco/config/packer/stamp-image.sh
          name: spin-rosco-files-1c311546db
          subPath: stamp-image.sh
        - mountPath: /srv/charts
          name: chart-sync
      - env:
        - name: SYNC_SECONDS
          value: '120'
        image: registry.example.com/tools/chart-sync:1.8
        name: chart-sync
        volumeMounts:
        - mountPath: /srv/charts
          name: chart-sync
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-rosco-files-e256b464b1
        secret:
          secretName: spin-rosco-files-e256b464b1
      - name: spin-rosco-files-1c311546db
        secret:
          secretName: spin-rosco-files-1c311546db
      - emptyDir: {}
        name: chart-sync
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco
  namespace: spinnaker
spec:
  ports:
  - name: http
    port: 8087
    protocol: TCP
    targetPort: 8087
  selector:
    app: spin
    cluster: spin-rosco
  type: ClusterIP
