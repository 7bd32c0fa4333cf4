# A first Spinnaker: eight services, and a small MariaDB on a volume for the
# applications and pipelines. That and Redis need a default StorageClass, as
# kind has.
# Reach it by forwarding spin-deck:9000 and spin-gate:8084 to localhost.
# It has no login, so do not expose it.
apiVersion: v1
kind: Namespace
metadata:
  name: spinnaker-trial
---
# Makes the Secret database, with a random password that it keeps.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: database-password
  namespace: spinnaker-trial
spec:
  resources:
    - name: password
      spec:
        plugin:
          name: generate-secret
          objectName: database
          spec:
            keys:
              password: {length: 32}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: database
  namespace: spinnaker-trial
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: database
  namespace: spinnaker-trial
spec:
  strategy: {type: Recreate}  # two servers must never share the volume
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      containers:
        - name: mariadb
          image: mariadb:11.4
          args:
            - --character-set-server=utf8mb4
            - --collation-server=utf8mb4_unicode_ci
            - --transaction-isolation=READ-COMMITTED
          env:
            - {name: MARIADB_RANDOM_ROOT_PASSWORD, value: "1"}
            - {name: MARIADB_DATABASE, value: front50}
            - {name: MARIADB_USER, value: spinnaker}
            - name: MARIADB_PASSWORD
              valueFrom:
                secretKeyRef: {name: database, key: password}
          ports:
            - containerPort: 3306
          readinessProbe:
            tcpSocket: {port: 3306}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/mysql}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: database}
---
apiVersion: v1
kind: Service
metadata:
  name: database
  namespace: spinnaker-trial
spec:
  selector: {app: database}
  ports:
    - port: 3306
---
apiVersion: spinnaker.io/v1alpha2
kind: SpinnakerService
metadata:
  name: trial
  namespace: spinnaker-trial
spec:
  spinnakerConfig:
    config:
      version: "2026.2.3"
      persistentStorage:
        persistentStoreType: sql
        sql:
          jdbcUrl: jdbc:mysql://database:3306/front50
          dialect: MARIADB  # the URL does not tell MariaDB from MySQL
          user: spinnaker
          password: encrypted:k8s!n:database!k:password
