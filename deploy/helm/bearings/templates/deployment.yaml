{{- $shared := eq .Values.models.accessMode "ReadWriteMany" }}
{{- if and (gt (int .Values.replicas) 1) (not .Values.redis.url) }}
{{- fail "more than one replica needs redis.url, or a robot that reconnects would lose its session" }}
{{- end }}
{{- if and (gt (int .Values.replicas) 1) (not $shared) }}
{{- fail "more than one replica needs models.accessMode=ReadWriteMany, so that all serve the same models" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "bearings.name" . }}
  labels: {{- include "bearings.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if $shared }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  {{- else }}
  strategy: {type: Recreate}  # A new pod on another node could not mount the volume.
  {{- end }}
  selector:
    matchLabels: {{- include "bearings.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bearings.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # They would set BEARINGS_ variables.
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "bearings.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args:
            - serve
            - --credentials=/run/credentials
            {{- with .Values.redis.url }}
            - {{ printf "--redis=%s" . | quote }}
            {{- end }}
            {{- if .Values.redis.passwordSecret }}
            - --redis-password-file=/run/redis/password
            {{- end }}
            {{- range $flag, $value := .Values.settings }}
            - {{ printf "--%s=%s" $flag (kindIs "string" $value | ternary $value (toJson $value)) | quote }}
            {{- end }}
          # A flag in `settings` wins over these.
          env:
            - {name: BEARINGS_LOG_JSON, value: "true"}
            - {name: BEARINGS_DRAIN_NOTICE_SECONDS, value: "5"}
            - name: BEARINGS_THREADS
              valueFrom: {resourceFieldRef: {resource: requests.cpu}}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: https, containerPort: 8080}
          # The ports open once the models are loaded, which may take ten minutes.
          startupProbe:
            httpGet: {scheme: HTTPS, port: https, path: /livez}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /livez}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /data/models}
            - {name: credentials, mountPath: /run/credentials, readOnly: true}
            {{- if .Values.redis.passwordSecret }}
            - {name: redis, mountPath: /run/redis, readOnly: true}
            {{- end }}
      volumes:
        - name: models
          persistentVolumeClaim:
            claimName: {{ .Values.models.existingClaim | default (printf "%s-models" (include "bearings.name" .)) | quote }}
        - name: credentials
          secret:
            secretName: {{ required "credentialsSecret is needed" .Values.credentialsSecret | quote }}
            defaultMode: 288  # 0440
        {{- with .Values.redis.passwordSecret }}
        - name: redis
          secret:
            secretName: {{ quote . }}
            defaultMode: 288
        {{- end }}
