apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboards
  labels: {{ toJson .Values.dashboards.labels }}
data:
  {{- (.Files.Glob "files/dashboards/*.json").AsConfig | nindent 2 }}
---
metadata:
  name: {{ .Release.Name }}-alerts
  labels: {{ toJson .Values.alerts.labels }}
{{- if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1/PrometheusRule" }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- else }}
apiVersion: v1
kind: ConfigMap
data:
  {{- (.Files.Glob "files/alerts.yaml").AsConfig | nindent 2 }}
{{- end }}
