apiVersion: v1
kind: Secret
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver-files-a165d28c2a
  namespace: spinnaker-team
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
    artifacts:
      github:
        accounts:
        - name: team-github
          token: "${CLOUDDRIVER_TEAM_CREDENTIALS_GITHUB_TOKEN}"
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
      accounts:
      - address: "https://registry.example.com"
        cacheIntervalSeconds: 30
        cacheThreads: 1
        clientTimeoutMillis: 60000
        name: team-images
        paginateSize: 100
        password: "${CLOUDDRIVER_TEAM_CREDENTIALS_REGISTRY_PASSWORD}"
        repositories:
        - shop/web
        - search/api
        username: spinnaker
      enabled: true
      primaryAccount: team-images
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
        kubeconfigFile: "/opt/clouddriver/secrets/team-credentials/staging-kubeconfig"
        name: staging
        namespaces:
        - shop
        - search
        providerVersion: V2
      enabled: true
      primaryAccount: staging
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
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  name: spin-deck-files-77e8b671a1
  namespace: spinnaker-team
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
      defaultTimeZone: "Europe/Lisbon",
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
  name: spin-echo-files-9dcdf93fcb
  namespace: spinnaker-team
stringData:
  echo-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  echo.yml: |
    artifacts:
      github:
        accounts:
        - name: team-github
          token: "${ECHO_TEAM_CREDENTIALS_GITHUB_TOKEN}"
        enabled: true
    gcb:
      enabled: false
    github-status:
      enabled: false
    global:
      spinnaker:
        timezone: Europe/Lisbon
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
      enabled: false
      endpoint: "https://stats.spinnaker.io"
      instanceId: "434CG4PZZASE1R3QRZV8ZPAZBF"
      readTimeoutMillis: 5000
      spinnakerVersion: "2026.2.3"
    twilio:
      baseUrl: "https://api.twilio.com/"
      enabled: false
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  name: spin-front50-files-8f3e1e4f72
  namespace: spinnaker-team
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
        host: spin-redis.spinnaker-team
        port: 6379
      s3:
        accessKeyId: team-front50
        bucket: team-pipelines
        enabled: true
        endpoint: "https://objects.example.com"
        pathStyleAccess: true
        region: eu-west-1
        rootFolder: front50
        secretAccessKey: "${FRONT50_TEAM_CREDENTIALS_STORE_SECRET_KEY}"
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  name: spin-gate-files-76b601df4d
  namespace: spinnaker-team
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
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  name: spin-igor-files-b3dc8c70ff
  namespace: spinnaker-team
stringData:
  igor-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  igor.yml: |
    artifactory:
      enabled: false
    artifacts:
      github:
        accounts:
        - name: team-github
          token: "${IGOR_TEAM_CREDENTIALS_GITHUB_TOKEN}"
        enabled: true
    codebuild:
      enabled: false
    concourse:
      enabled: false
    dockerRegistry:
      enabled: true
    gcb:
      enabled: false
    jenkins:
      enabled: false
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
  spinnaker.yml: |
    global:
      spinnaker:
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  name: spin-orca-files-16542137ad
  namespace: spinnaker-team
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
      connection: "redis://spin-redis.spinnaker-team:6379"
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
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  namespace: spinnaker-team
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
  name: spin-rosco-files-2db09d9ab0
  namespace: spinnaker-team
stringData:
  rosco-local.yml: |
    archaius:
      fixedDelayPollingScheduler:
        delayMills: 2147483647
        initialDelayMills: 2147483647
  rosco.yml: |
    redis:
      connection: "redis://spin-redis.spinnaker-team:6379"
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
        timezone: Europe/Lisbon
    services:
      clouddriver:
        baseUrl: "http://spin-clouddriver.spinnaker-team:7002"
        enabled: true
        host: "0.0.0.0"
        port: 7002
      clouddriverCaching:
        baseUrl: "http://spin-clouddriver-caching.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRo:
        baseUrl: "http://spin-clouddriver-ro.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRoDeck:
        baseUrl: "http://spin-clouddriver-ro-deck.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      clouddriverRw:
        baseUrl: "http://spin-clouddriver-rw.spinnaker-team:7002"
        enabled: false
        host: "0.0.0.0"
        port: 7002
      deck:
        baseUrl: "http://localhost:9000"
        enabled: true
        host: "0.0.0.0"
        port: 9000
      echo:
        baseUrl: "http://spin-echo.spinnaker-team:8089"
        enabled: true
        host: "0.0.0.0"
        port: 8089
      echoScheduler:
        baseUrl: "http://spin-echo-scheduler.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      echoWorker:
        baseUrl: "http://spin-echo-worker.spinnaker-team:8089"
        enabled: false
        host: "0.0.0.0"
        port: 8089
      fiat:
        baseUrl: "http://spin-fiat.spinnaker-team:7003"
        enabled: false
        host: "0.0.0.0"
        port: 7003
      front50:
        baseUrl: "http://spin-front50.spinnaker-team:8080"
        enabled: true
        host: "0.0.0.0"
        port: 8080
      gate:
        baseUrl: "http://localhost:8084"
        enabled: true
        host: "0.0.0.0"
        port: 8084
      igor:
        baseUrl: "http://spin-igor.spinnaker-team:8088"
        enabled: true
        host: "0.0.0.0"
        port: 8088
      kayenta:
        baseUrl: "http://spin-kayenta.spinnaker-team:8090"
        enabled: false
        host: "0.0.0.0"
        port: 8090
      monitoringDaemon:
        baseUrl: "http://spin-monitoring-daemon.spinnaker-team:8008"
        enabled: false
        host: "0.0.0.0"
        port: 8008
      orca:
        baseUrl: "http://spin-orca.spinnaker-team:8083"
        enabled: true
        host: "0.0.0.0"
        port: 8083
      redis:
        baseUrl: "redis://spin-redis.spinnaker-team:6379"
        enabled: true
        host: "0.0.0.0"
        port: 6379
      rosco:
        baseUrl: "http://spin-rosco.spinnaker-team:8087"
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
  namespace: spinnaker-team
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
      annotations:
        watchbill.dev/secrets-digest: 41089406568dac5a8748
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
        - name: CLOUDDRIVER_TEAM_CREDENTIALS_REGISTRY_PASSWORD
          valueFrom:
            secretKeyRef:
              key: registry-password
              name: team-credentials
        - name: CLOUDDRIVER_TEAM_CREDENTIALS_GITHUB_TOKEN
          valueFrom:
            secretKeyRef:
              key: github.token
              name: team-credentials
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
          name: spin-clouddriver-files-a165d28c2a
        - mountPath: /opt/clouddriver/secrets/team-credentials
          name: volume-team-credentials
      terminationGracePeriodSeconds: 720
      volumes:
      - name: spin-clouddriver-files-a165d28c2a
        secret:
          secretName: spin-clouddriver-files-a165d28c2a
      - name: volume-team-credentials
        secret:
          items:
          - key: staging-kubeconfig
            path: staging-kubeconfig
          secretName: team-credentials
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-clouddriver
  name: spin-clouddriver
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
          name: spin-deck-files-77e8b671a1
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-deck-files-77e8b671a1
        secret:
          secretName: spin-deck-files-77e8b671a1
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
  labels:
    app: spin
    cluster: spin-deck
  name: spin-deck
  namespace: spinnaker-team
spec:
  ports:
  - name: deck-tcp
    port: 80
    protocol: TCP
    targetPort: 9000
  selector:
    app: spin
    cluster: spin-deck
  type: LoadBalancer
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
  namespace: spinnaker-team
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
      annotations:
        watchbill.dev/secrets-digest: 06357cefe92d4ed08a3f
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
        - name: ECHO_TEAM_CREDENTIALS_GITHUB_TOKEN
          valueFrom:
            secretKeyRef:
              key: github.token
              name: team-credentials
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
          name: spin-echo-files-9dcdf93fcb
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-echo-files-9dcdf93fcb
        secret:
          secretName: spin-echo-files-9dcdf93fcb
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-echo
  name: spin-echo
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
        watchbill.dev/secrets-digest: dadda383dd528f8973a2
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
        - name: AWS_ACCESS_KEY_ID
          value: team-front50
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              key: store-secret-key
              name: team-credentials
        - name: FRONT50_TEAM_CREDENTIALS_STORE_SECRET_KEY
          valueFrom:
            secretKeyRef:
              key: store-secret-key
              name: team-credentials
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
          name: spin-front50-files-8f3e1e4f72
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-front50-files-8f3e1e4f72
        secret:
          secretName: spin-front50-files-8f3e1e4f72
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-front50
  name: spin-front50
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
          name: spin-gate-files-76b601df4d
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-gate-files-76b601df4d
        secret:
          secretName: spin-gate-files-76b601df4d
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    example.com/audience: api-clients
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
  labels:
    app: spin
    cluster: spin-gate
  name: spin-gate
  namespace: spinnaker-team
spec:
  ports:
  - name: gate-tcp
    port: 8080
    protocol: TCP
    targetPort: 8084
  selector:
    app: spin
    cluster: spin-gate
  type: LoadBalancer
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
  namespace: spinnaker-team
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
        watchbill.dev/secrets-digest: 06357cefe92d4ed08a3f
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
          value: -XX:MaxRAMPercentage=50.0
        - name: SPRING_PROFILES_ACTIVE
          value: local
        - name: IGOR_TEAM_CREDENTIALS_GITHUB_TOKEN
          valueFrom:
            secretKeyRef:
              key: github.token
              name: team-credentials
        image: ghcr.io/spinnaker/igor:2026.2.3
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
          name: spin-igor-files-b3dc8c70ff
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-igor-files-b3dc8c70ff
        secret:
          secretName: spin-igor-files-b3dc8c70ff
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-igor
  name: spin-igor
  namespace: spinnaker-team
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
    moniker.spinnaker.io/cluster: '"orca"'
  labels:
    app: spin
    app.kubernetes.io/managed-by: spinnaker-operator
    app.kubernetes.io/name: orca
    app.kubernetes.io/part-of: spinnaker
    app.kubernetes.io/version: 2026.2.3
    cluster: spin-orca
  name: spin-orca
  namespace: spinnaker-team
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
          name: spin-orca-files-16542137ad
        - mountPath: /opt/spinnaker/scripts
          name: spin-orca-files-65bcc8c6c0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-orca-files-16542137ad
        secret:
          secretName: spin-orca-files-16542137ad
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
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
  namespace: spinnaker-team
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
          name: spin-rosco-files-2db09d9ab0
      terminationGracePeriodSeconds: 60
      volumes:
      - name: spin-rosco-files-2db09d9ab0
        secret:
          secretName: spin-rosco-files-2db09d9ab0
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: spin
    cluster: spin-rosco
  name: spin-rosco
  namespace: spinnaker-team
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
