{{- $name := printf "%s-collector" .Release.Name }}
{{- $config := .Files.Get "files/collector.yaml" }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
data:
  collector.yaml: |
    {{- $config | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
spec:
  selector: {app.kubernetes.io/name: {{ $name }}}
  ports:
    - {name: otlp-grpc, port: 4317}
    - {name: otlp-http, port: 4318}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
spec:
  replicas: {{ .Values.collector.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: {{ $name }}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: {{ $name }}}
      annotations: {checksum/config: {{ sha256sum $config | quote }}}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: collector
          image: {{ .Values.collector.image | quote }}
          args: [--feature-gates=service.profilesSupport, --config=/conf/collector.yaml]
          env:
            - {name: OTLP_GRPC_ADDRESS, value: ":4317"}
            - {name: OTLP_HTTP_ADDRESS, value: ":4318"}
            - {name: PYROSCOPE_ADDRESS, value: {{ .Values.collector.pyroscopeAddress | quote }}}
            - {name: PYROSCOPE_INSECURE, value: {{ .Values.collector.pyroscopeInsecure | quote }}}
            - {name: PROMETHEUS_WRITE_URL, value: {{ .Values.collector.prometheusWriteUrl | quote }}}
          readinessProbe: {tcpSocket: {port: 4318}}
          resources: {{ toJson .Values.collector.resources }}
          volumeMounts: [{name: conf, mountPath: /conf}]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: conf, configMap: {name: {{ $name }}}}
