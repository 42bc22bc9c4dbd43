apiVersion: v1
kind: Service
metadata:
  name: {{ include "bearings.name" . }}
  labels: {{- include "bearings.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "bearings.selector" . | nindent 4 }}
  ports:
    - {name: tls-grpc, port: {{ .Values.service.port }}, targetPort: grpc}
---
# Headless, since each replica has its own metrics and its own sessions.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "bearings.name" . }}-http
  labels: {{- include "bearings.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "bearings.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 8080, targetPort: https}
