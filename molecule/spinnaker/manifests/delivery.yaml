---
apiVersion: v1
kind: Secret
metadata:
  name: chat
stringData:
  bot.token: molecule-token
---
apiVersion: v1
kind: Secret
metadata:
  name: database
stringData:
  password: molecule-password
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerAccount
metadata:
  name: home
spec:
  enabled: true
  type: Kubernetes
  permissions:
    WRITE: [release-managers]
  kubernetes:
    useServiceAccount: true
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: delivery
spec:
  accounts:
    enabled: true
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: sql
        sql:
          jdbcUrl: jdbc:mysql://database:3306/front50
          dialect: MYSQL
          user: spinnaker
          password: encrypted:k8s!n:database!k:password
      notifications:
        slack:
          enabled: true
          botName: "{{ 1 + 1 }}"
          token: encrypted:k8s!n:chat!k:bot.token
