{{- define "bearings.name" -}}
{{ ternary .Release.Name (printf "%s-bearings" .Release.Name) (contains "bearings" .Release.Name) | trunc 56 | trimSuffix "-" }}
{{- end }}

{{- define "bearings.selector" -}}
app.kubernetes.io/name: bearings
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "bearings.labels" -}}
{{ include "bearings.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
