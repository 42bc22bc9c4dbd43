apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "bearings.name" . }}
  labels: {{- include "bearings.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "bearings.selector" . | nindent 6 }}
