# Kubernetes accounts as resources of their own. Adding, changing or deleting
# one rolls Clouddriver and nothing else.
# For real use, name your own database and LDAP server. spinnaker-minimal.yaml
# shows how to run a small database in the cluster.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker-accounts
---
apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: spinnaker-accounts
stringData:
  password: replace-me
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerAccount
metadata:
  name: home
  namespace: spinnaker-accounts
spec:
  enabled: true
  type: Kubernetes
  permissions:
    READ: [developers, release-managers]
    WRITE: [release-managers]
  kubernetes:
    useServiceAccount: true
  settings:
    namespaces: [shop]
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: delivery
  namespace: spinnaker-accounts
spec:
  accounts:
    enabled: true
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: sql
        sql:
          jdbcUrl: jdbc:mysql://db.example.com:3306/front50
          dialect: MYSQL  # or MARIADB: the URL does not tell them apart
          user: spinnaker
          password: encrypted:k8s!n:database!k:password
      security:
        authn:
          ldap:
            enabled: true
            url: ldaps://people.example.com/dc=example,dc=com
            userDnPattern: uid={0},ou=people
            groupSearchBase: ou=teams
        authz:  # Fiat enforces the accounts' permissions, with the groups from LDAP as roles
          enabled: true
