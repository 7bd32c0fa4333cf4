---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: watchbill
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: watchbill
      app.kubernetes.io/instance: watchbill
  template:
    metadata:
      labels:
        app.kubernetes.io/name: watchbill
        app.kubernetes.io/instance: watchbill
      annotations:
        kubectl.kubernetes.io/default-container: manager
    spec:
      serviceAccountName: watchbill
      # A Service named watchbill-anything would otherwise add variables that look like settings.
      enableServiceLinks: false
      # Longer than the 30 s that runs get to finish.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: watchbill
      containers:
        - name: manager
          image: watchbill
          command: [/tini, --, watchbill, stock]
          args:
            - --leader-elect
            - --leader-election-id=watchbill
            # For each kind. The default is the node's number of processors.
            - --max-concurrent-reconciles=2
            - --ansible-verbosity=0
          envFrom:
            - configMapRef: {name: watchbill-settings}
          ports:
            - {name: metrics, containerPort: 8443}
            - {name: health, containerPort: 6789}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 3Gi}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: pingdom, mountPath: /var/run/secrets/watchbill/pingdom, readOnly: true}
        # Wakes a resource when something that it read has changed.
        - name: watch
          image: watchbill
          command: [/tini, --, watchbill, watch]
          args:
            - --leader-elect
            - --leader-election-id=watchbill.watch
          envFrom:
            - configMapRef: {name: watchbill-settings}
          ports:
            - {name: watch-metrics, containerPort: 8444}
            - {name: watch-health, containerPort: 6790}
          startupProbe:
            httpGet: {path: /healthz, port: watch-health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: watch-health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: watch-health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext: *confined
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        # In memory, since the stock runtime writes each resource here, and a spec can hold secrets.
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 512Mi}
        - name: pingdom
          secret: {secretName: watchbill-pingdom, optional: true}
