apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver-files-ef626e0cca
  namespace: spinnaker-accounts
stringData:
  clouddriver-accounts.yml: |
    kubernetes:
      accounts:
      - name: home
        namespaces:
        - shop
        permissions:
          READ:
          - developers
          - release-managers
          WRITE:
          - release-managers
        providerVersion: V2
        serviceAccount: true
      enabled: true
  clouddriver-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  clouddriver.yml: |
    appengine:
      accounts: []
      enabled: false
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
      accounts: []
      enabled: false
    oracle:
      accounts: []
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
    tencentcloud:
      accounts: []
      enabled: false
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
  name: spin-deck-files-675fcb16f0
  namespace: spinnaker-accounts
stringData:
  settings.js: |
    'use strict';

    window.spinnakerSettings = {
      version: "2026.2.3",
      gateUrl: "http://localhost:8084",
      authEnabled: true,
      authEndpoint: "http://localhost:8084/auth/user",
      bakeryDetailUrl: "http://localhost:8084/bakery/logs/{{context.region}}/{{context.status.resourceId}}",
      defaultInstancePort: 80,
      defaultTimeZone: "America/Los_Angeles",
      feature: {
        canary: false,
        chaosMonkey: false,
        dynamicRollbackTimeout: false,
        fiatEnabled: true,
        pipelineTemplates: false,
        roscoMode: true,
      },
      canary: {
        featureDisabled: true,
        atlasWebComponentsUrl: "",
        defaultJudge: "",
        metricsAccountName: "",
        metricStore: "",
        storageAccountName: "",
        reduxLogger: false,
        showAllConfigs: false,
        stagesEnabled: false,
        templatesEnabled: false,
      },
      notifications: {
        cdevents: { enabled: true },
        email: { enabled: true },
        githubStatus: { enabled: false },
        googlechat: { enabled: true },
        microsoftteams: { enabled: true },
        pubsub: { enabled: true },
        slack: {
          enabled: false,
          botName: "",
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
    cluster: spin-echo
  name: spin-echo-files-3dcfe0c3b7
  namespace: spinnaker-accounts
stringData:
  echo-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  echo.yml: |
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: America/Los_Angeles
    pubsub:
      enabled: false
      google:
        enabled: false
    server:
      address: "0.0.0.0"
      port: 8089
    slack:
      enabled: false
    spectator:
      applicationName: "${spring.application.name}"
      webEndpoint:
        enabled: false
    spinnaker:
      baseUrl: "http://localhost:9000"
      extensibility:
        plugins-root-path: "/opt/echo/plugins"
        strict-plugin-loading: false
    stats:
      connectionTimeoutMillis: 3000
      deploymentMethod:
        type: kubernetes_operator
        version: watchbill
      enabled: true
      endpoint: "https://stats.spinnaker.io"
      instanceId: "0E46QHEEP9BEH1S9ZYBE11BXNH"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
  name: spin-fiat-files-3f7a0bbde5
  namespace: spinnaker-accounts
stringData:
  fiat-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  fiat.yml: |
    auth:
      enabled: true
      groupMembership:
        service: EXTERNAL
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
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
    cluster: spin-front50
  name: spin-front50-files-035151bb9c
  namespace: spinnaker-accounts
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
        host: spin-redis.spinnaker-accounts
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
          password: "${FRONT50_DATABASE_PASSWORD}"
          user: spinnaker
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://db.example.com:3306/front50"
        password: "${FRONT50_DATABASE_PASSWORD}"
        user: spinnaker
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
  name: spin-gate-files-21230fa4a8
  namespace: spinnaker-accounts
stringData:
  gate-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  gate.yml: |
    integrations:
      gremlin:
        baseUrl: "https://api.gremlin.com/v1"
        enabled: false
    ldap:
      enabled: true
      groupSearchBase: "ou=teams"
      url: "ldaps://people.example.com/dc=example,dc=com"
      userDnPattern: "uid={0},ou=people"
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
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
  name: spin-orca-files-67206b3703
  namespace: spinnaker-accounts
stringData:
  orca-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  orca.yml: |
    integrations:
      gremlin:
        baseUrl: "https://api.gremlin.com/v1"
        enabled: false
    pipelineTemplate:
      enabled: false
    pipelineTemplates:
      enabled: false
    redis:
      connection: "redis://spin-redis.spinnaker-accounts:6379"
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
    webhook:
      trust:
        enabled: false
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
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
  namespace: spinnaker-accounts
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
  name: spin-rosco-files-5f85415e0c
  namespace: spinnaker-accounts
stringData:
  rosco-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  rosco.yml: |
    redis:
      connection: "redis://spin-redis.spinnaker-accounts:6379"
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
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-accounts:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-accounts:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-accounts:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-accounts:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-accounts:7003"
        enabled: true
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-accounts:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-accounts:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-accounts:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-accounts:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-accounts:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-accounts:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-accounts:8087"
        enabled: true
        host: "0.0.0.0"
        port: 8087
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"clouddriver"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: clouddriver
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-clouddriver
  name: spin-clouddriver
  namespace: spinnaker-accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-clouddriver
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
        app.kubernetes.io/name: clouddriver
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-clouddriver
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local,accounts
        image: ghcr.io/spinnaker/clouddriver:2026.2.3
        name: clouddriver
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
          name: spin-clouddriver-files-ef626e0cca
      terminationGracePeriodSeconds: 720
      volumes:
      - name: spin-clouddriver-files-ef626e0cca
        secret:
          secretName: spin-clouddriver-files-ef626e0cca
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver
  namespace: spinnaker-accounts
spec:
  ports:
  - name: http
    port: 7002
    protocol: TCP
    targetPort: 7002
  selector:
    app: spin
    cluster: spin-clouddriver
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
  namespace: spinnaker-accounts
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
      - image: ghcr.io/spinnaker/deck:2026.2.3
        name: deck
        ports:
        - containerPort: 9000
        readinessProbe:
          tcpSocket:
            port: 9000
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-deck-files-675fcb16f0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-deck-files-675fcb16f0
        secret:
          secretName: spin-deck-files-675fcb16f0
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-deck
  name: spin-deck
  namespace: spinnaker-accounts
spec:
  ports:
  - name: http
    port: 9000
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
    moniker.spinnaker.io/cluster: '"echo"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: echo
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-echo
  name: spin-echo
  namespace: spinnaker-accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-echo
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
        app.kubernetes.io/name: echo
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-echo
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        image: ghcr.io/spinnaker/echo:2026.2.3
        name: echo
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
          name: spin-echo-files-3dcfe0c3b7
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-echo-files-3dcfe0c3b7
        secret:
          secretName: spin-echo-files-3dcfe0c3b7
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-echo
  name: spin-echo
  namespace: spinnaker-accounts
spec:
  ports:
  - name: http
    port: 8089
    protocol: TCP
    targetPort: 8089
  selector:
    app: spin
    cluster: spin-echo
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
  namespace: spinnaker-accounts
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
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        image: ghcr.io/spinnaker/fiat:2026.2.3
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
          name: spin-fiat-files-3f7a0bbde5
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-fiat-files-3f7a0bbde5
        secret:
          secretName: spin-fiat-files-3f7a0bbde5
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-fiat
  name: spin-fiat
  namespace: spinnaker-accounts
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
  namespace: spinnaker-accounts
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
        watchbill.dev/secrets-digest: a83d51df94481cb0bf5e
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
          value: -XX:MaxRAMPercentage=50.0
        - name: FRONT50_DATABASE_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: database
        image: ghcr.io/spinnaker/front50:2026.2.3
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
          name: spin-front50-files-035151bb9c
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-front50-files-035151bb9c
        secret:
          secretName: spin-front50-files-035151bb9c
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker-accounts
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
  namespace: spinnaker-accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-gate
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
        app.kubernetes.io/name: gate
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-gate
    spec:
      containers:
      - env:
        - name: JAVA_OPTS
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        image: ghcr.io/spinnaker/gate:2026.2.3
        name: gate
        ports:
        - containerPort: 8084
        readinessProbe:
          exec:
            command:
            - wget
            - --no-check-certificate
            - --spider
            - -q
            - http://localhost:8084/health
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-gate-files-21230fa4a8
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-gate-files-21230fa4a8
        secret:
          secretName: spin-gate-files-21230fa4a8
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-gate
  name: spin-gate
  namespace: spinnaker-accounts
spec:
  ports:
  - name: http
    port: 8084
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
    moniker.spinnaker.io/cluster: '"orca"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: orca
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-orca
  name: spin-orca
  namespace: spinnaker-accounts
spec:
  replicas: 1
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
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        image: ghcr.io/spinnaker/orca:2026.2.3
        lifecycle:
          preStop:
            exec:
              command:
              - bash
              - /opt/spinnaker/scripts/shutdown.sh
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
        volumeMounts:
        - mountPath: /opt/spinnaker/config
          name: spin-orca-files-67206b3703
        - mountPath: /opt/spinnaker/scripts
          name: spin-orca-files-65bcc8c6c0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-orca-files-67206b3703
        secret:
          secretName: spin-orca-files-67206b3703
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
  namespace: spinnaker-accounts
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
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    app: spin
    cluster: spin-redis
  name: spin-redis-data
  namespace: spinnaker-accounts
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 8Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    moniker.spinnaker.io/application: '"spin"'
    moniker.spinnaker.io/cluster: '"redis"'
    watchbill.dev/redis-pod: '{"claim": "spin-redis-data", "settings": "54102e013a89f0a8c2f6"}'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: redis
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-redis
  name: spin-redis
  namespace: spinnaker-accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: spin
      cluster: spin-redis
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: spin
        app.kubernetes.io/managed-by: spinnaker-operator
        app.kubernetes.io/name: redis
        app.kubernetes.io/part-of: spinnaker
        app.kubernetes.io/version: 2026.2.3
        cluster: spin-redis
    spec:
      containers:
      - args:
        - redis-server
        - --dir
        - /data
        - --appendonly
        - 'yes'
        env:
        - name: MASTER
          value: 'true'
        image: redis:6.2
        name: redis
        ports:
        - containerPort: 6379
        readinessProbe:
          tcpSocket:
            port: 6379
        volumeMounts:
        - mountPath: /data
          name: spin-redis-data
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-redis-data
        persistentVolumeClaim:
          claimName: spin-redis-data
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-redis
  name: spin-redis
  namespace: spinnaker-accounts
spec:
  ports:
  - name: http
    port: 6379
    protocol: TCP
    targetPort: 6379
  selector:
    app: spin
    cluster: spin-redis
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
  namespace: spinnaker-accounts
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
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        image: ghcr.io/spinnaker/rosco:2026.2.3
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
          name: spin-rosco-files-5f85415e0c
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-rosco-files-5f85415e0c
        secret:
          secretName: spin-rosco-files-5f85415e0c
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco
  namespace: spinnaker-accounts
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
