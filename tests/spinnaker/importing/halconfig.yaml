currentDeployment: default
deploymentConfigurations:
- name: default
  version: 1.33.3
  providers:
    appengine: {enabled: false, accounts: []}
    dcos: {enabled: false, accounts: [], clusters: []}
    aws:
      enabled: true
      accounts:
      - {name: cloud, accountId: '012345678901', assumeRole: role/managed, permissions: {}}
      accessKeyId: AKIAEXAMPLE
      secretAccessKey: hidden-aws
      bakeryDefaults: {baseImages: []}
      defaultKeyPairTemplate: '{{name}}-keypair'
    dockerRegistry:
      enabled: true
      accounts:
      - {name: hub, address: 'https://registry.example.com', username: robot, password: 4455667788, repositories: [a/b]}
    kubernetes:
      enabled: true
      primaryAccount: home
      accounts:
      - {name: home, providerVersion: V2, kubeconfigFile: /home/someone/.hal/default/credentials/kubeconfig}
  deploymentEnvironment:
    size: SMALL
    type: Distributed
    accountName: home
    imageVariant: SLIM
    updateVersions: true
    consul: {enabled: false}
    vault: {enabled: false}
    location: delivery
    customSizing: {}
    nodeSelectors: {pool: delivery}
    gitConfig: {upstreamUser: spinnaker}
    livenessProbeConfig: {enabled: false}
    haServices:
      clouddriver: {enabled: false, disableClouddriverRoDeck: false}
      echo: {enabled: false}
  persistentStorage:
    persistentStoreType: gcs
    azs: {}
    gcs: {jsonPath: default/credentials/gcs.json, project: harbour, bucket: pipelines, rootFolder: front50}
    oraclebmcs: {}
  features: {auth: false, fiat: false, chaos: false, entityTags: false}
  metricStores:
    prometheus: {enabled: false, add_source_metalabels: true}
    period: 30
    enabled: false
  notifications:
    slack: {enabled: true, botName: ship, token: 'encrypted:s3!r:eu!b:bucket!f:file!k:slack'}
  timezone: Europe/Lisbon
  security:
    apiSecurity: {ssl: {enabled: false}}
    uiSecurity: {ssl: {enabled: false}}
    authn:
      oauth2:
        enabled: true
        provider: GITHUB
        client: {clientId: harbour, clientSecret: hidden-oauth2}
        userInfoMapping: {firstName: ''}
      saml: {enabled: false, userAttributeMapping: {}}
      enabled: true
    authz:
      enabled: false
      groupMembership: {service: EXTERNAL, file: {roleProviderType: FILE}}
  spinnaker:
    extensibility: {plugins: {}, repositories: {}}
  stats: {enabled: false, instanceId: 01EXAMPLE, deploymentMethod: {}}
- name: staging
  version: 2026.2.3
  persistentStorage:
    persistentStoreType: s3
    s3: {bucket: staging, region: eu-west-1}
