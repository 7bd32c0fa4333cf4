{{- $settings := include "watchbill.settings" . | fromJson }}
{{- $lines := "" }}
{{- range $name, $value := $settings }}
{{- $lines = printf "%s%s=%s\n" $lines $name $value }}
{{- end }}
{{- $stock := eq .Values.runtime "stock" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "watchbill.metadata" (list . "watchbill-settings") }}
data:
  {{- toYaml $settings | nindent 2 }}
{{- /* The Deployment with no shard takes the resources that are in none. */}}
{{- range $shard := prepend .Values.shards "" }}
{{- $name := list "watchbill" $shard | compact | join "-" }}
{{- $selector := "" }}
{{- if $.Values.shards }}
{{- $term := ternary "!watchbill.dev/shard" (print "watchbill.dev/shard=" $shard) (empty $shard) }}
{{- $selector = list (get $settings "WATCHBILL_LABEL_SELECTOR") $term | compact | join "," }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "watchbill.metadata" (list $ $name) }}
spec:
  replicas: {{ $.Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: watchbill
      app.kubernetes.io/instance: {{ $name }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: watchbill
        app.kubernetes.io/instance: {{ $name }}
      annotations:
        kubectl.kubernetes.io/default-container: manager
        watchbill.dev/settings: {{ sha256sum $lines | quote }}
        {{- with $.Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: watchbill
      enableServiceLinks: false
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
      {{- range $field := list "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: manager
          command: [/tini, --, watchbill, {{ $.Values.runtime }}]
          args:
            - --leader-elect
            - --leader-election-id={{ $name }}
            {{- if $stock }}
            - --max-concurrent-reconciles=2
            - --ansible-verbosity=0
            {{- end }}
            {{- range $.Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- include "watchbill.container" (dict "root" $ "selector" $selector "health" "health") | nindent 10 }}
          ports:
            - {name: metrics, containerPort: 8443}
            - {name: health, containerPort: 6789}
          resources: {{ toJson $.Values.resources.manager }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: pingdom, mountPath: /var/run/secrets/watchbill/pingdom, readOnly: true}
        {{- if $stock }}
        - name: watch
          command: [/tini, --, watchbill, watch]
          args:
            - --leader-elect
            - --leader-election-id={{ $name }}.watch
          {{- include "watchbill.container" (dict "root" $ "selector" $selector "health" "watch-health") | nindent 10 }}
          ports:
            - {name: watch-metrics, containerPort: 8444}
            - {name: watch-health, containerPort: 6790}
          resources: {{ toJson $.Values.resources.watch }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
        {{- end }}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: {{ $.Values.tmpSizeLimit | default "512Mi" | quote }}}
        - name: pingdom
          secret: {secretName: watchbill-pingdom, optional: true}
{{- end }}
