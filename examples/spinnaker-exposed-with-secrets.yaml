# Deck and Gate behind internal load balancers, with credentials in a Secret.
# It makes nine Deployments (the Docker registry adds igor). Deck is published
# on 80 and Gate on 8080; both status URLs come from the load balancers.
# No login is configured, so it is refused without the annotation that makes the
# load balancers internal. The one here is AWS's: use your own provider's.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker-team
---
apiVersion: v1
kind: Secret
metadata:
  name: team-credentials
  namespace: spinnaker-team
stringData:
  store-secret-key: replace-me
  registry-password: replace-me
  github.token: replace-me
  staging-kubeconfig: |
    apiVersion: v1
    kind: Config
    current-context: staging
    clusters:
      - name: staging
        cluster: {server: "https://staging.example.com:6443"}
    users:
      - name: deployer
        user: {token: replace-me}
    contexts:
      - name: staging
        context: {cluster: staging, user: deployer}
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: team
  namespace: spinnaker-team
spec:
  expose:
    type: service
    service:
      type: LoadBalancer
      annotations:
        service.beta.kubernetes.io/aws-load-balancer-scheme: internal
      overrides:
        gate:
          publicPort: 8080
          annotations:
            example.com/audience: api-clients
  spinnakerConfig:
    config:
      version: "2026.2.3"
      timezone: Europe/Lisbon
      stats:
        enabled: false
      persistentStorage:
        persistentStoreType: s3
        s3:
          bucket: team-pipelines
          region: eu-west-1
          endpoint: https://objects.example.com
          pathStyleAccess: true
          accessKeyId: team-front50
          # Becomes ${FRONT50_TEAM_CREDENTIALS_STORE_SECRET_KEY} and AWS_SECRET_ACCESS_KEY.
          secretAccessKey: encrypted:k8s!n:team-credentials!k:store-secret-key
      providers:
        kubernetes:
          enabled: true
          primaryAccount: staging
          accounts:
            - name: staging
              namespaces: [shop, search]
              # Becomes /opt/clouddriver/secrets/team-credentials/staging-kubeconfig.
              kubeconfigFile: encryptedFile:k8s!n:team-credentials!k:staging-kubeconfig
        dockerRegistry:
          enabled: true
          accounts:
            - name: team-images
              address: https://registry.example.com
              repositories: [shop/web, search/api]
              username: spinnaker
              password: encrypted:k8s!n:team-credentials!k:registry-password
      artifacts:
        github:
          enabled: true
          accounts:
            # Reaches clouddriver, echo and igor, each under its own variable name.
            - name: team-github
              token: encrypted:k8s!n:team-credentials!k:github.token
