apiVersion: v1
kind: Secret
metadata:
  annotations:
    watchbill.dev/rotations: '{"password": ""}'
  name: database
  namespace: spinnaker-trial
stringData:
  password: generated-when-applied
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver-files-7d310369af
  namespace: spinnaker-trial
stringData:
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
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  name: spin-deck-files-7814d22053
  namespace: spinnaker-trial
stringData:
  settings.js: |
    'use strict';

    window.spinnakerSettings = {
      version: "2026.2.3",
      gateUrl: "http://localhost:8084",
      authEnabled: false,
      authEndpoint: "http://localhost:8084/auth/user",
      bakeryDetailUrl: "http://localhost:8084/bakery/logs/{{context.region}}/{{context.status.resourceId}}",
      defaultInstancePort: 80,
      defaultTimeZone: "America/Los_Angeles",
      feature: {
        canary: false,
        chaosMonkey: false,
        dynamicRollbackTimeout: false,
        fiatEnabled: false,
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
  name: spin-echo-files-64fdfc0d0a
  namespace: spinnaker-trial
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
      instanceId: "015DVYSZ7WD224X0EGDJWNJPT0"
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
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  name: spin-front50-files-2038ed9476
  namespace: spinnaker-trial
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
        host: spin-redis.spinnaker-trial
        port: 6379
      s3:
        enabled: false
        rootFolder: front50
    sql:
      connectionPools:
        default:
          default: true
          dialect: MARIADB
          jdbcUrl: "jdbc:mysql://database:3306/front50"
          password: "${FRONT50_DATABASE_PASSWORD}"
          user: spinnaker
      enabled: true
      migration:
        jdbcUrl: "jdbc:mysql://database:3306/front50"
        password: "${FRONT50_DATABASE_PASSWORD}"
        user: spinnaker
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: America/Los_Angeles
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  name: spin-gate-files-de1d40e421
  namespace: spinnaker-trial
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
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  name: spin-orca-files-b62de5e57a
  namespace: spinnaker-trial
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
      connection: "redis://spin-redis.spinnaker-trial:6379"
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
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  namespace: spinnaker-trial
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
  name: spin-rosco-files-bfcc2fc952
  namespace: spinnaker-trial
stringData:
  rosco-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  rosco.yml: |
    redis:
      connection: "redis://spin-redis.spinnaker-trial:6379"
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
        baseUrl: "http://spin-clouddriver.spinnaker-trial:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-trial:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-trial:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-trial:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-trial:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-trial:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-trial:8088"
        enabled: false
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-trial:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-trial:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-trial:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-trial:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-trial:8087"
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
  namespace: spinnaker-trial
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
          value: local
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
          name: spin-clouddriver-files-7d310369af
      terminationGracePeriodSeconds: 720
      volumes:
      - name: spin-clouddriver-files-7d310369af
        secret:
          secretName: spin-clouddriver-files-7d310369af
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
          name: spin-deck-files-7814d22053
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-deck-files-7814d22053
        secret:
          secretName: spin-deck-files-7814d22053
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-deck
  name: spin-deck
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
          name: spin-echo-files-64fdfc0d0a
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-echo-files-64fdfc0d0a
        secret:
          secretName: spin-echo-files-64fdfc0d0a
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-echo
  name: spin-echo
  namespace: spinnaker-trial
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
    moniker.spinnaker.io/cluster: '"front50"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: front50
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker-trial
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
        watchbill.dev/secrets-digest: 5bf754d1f59d3c89027c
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
          name: spin-front50-files-2038ed9476
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-front50-files-2038ed9476
        secret:
          secretName: spin-front50-files-2038ed9476
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
          name: spin-gate-files-de1d40e421
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-gate-files-de1d40e421
        secret:
          secretName: spin-gate-files-de1d40e421
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-gate
  name: spin-gate
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
          name: spin-orca-files-b62de5e57a
        - mountPath: /opt/spinnaker/scripts
          name: spin-orca-files-65bcc8c6c0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-orca-files-b62de5e57a
        secret:
          secretName: spin-orca-files-b62de5e57a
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
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
  namespace: spinnaker-trial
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
          name: spin-rosco-files-bfcc2fc952
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-rosco-files-bfcc2fc952
        secret:
          secretName: spin-rosco-files-bfcc2fc952
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco
  namespace: spinnaker-trial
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
