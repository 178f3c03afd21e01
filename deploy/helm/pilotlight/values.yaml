agent:
  # Built from deploy/Dockerfile, and pushed where your nodes can pull it.
  image: pilotlight:0.1.0
  # Such as "window=15s,profiles=cpu,alloc". No spaces.
  settings: ""

injection:
  # It is left out anyway on a cluster without MutatingAdmissionPolicy.
  enabled: true
  # Pods that have this label with the value "true" get the agent.
  label: pilotlight/inject
  variable: JDK_JAVA_OPTIONS
  # Admission can't see what envFrom defines, so it can't extend it. Such containers use this instead.
  variableBesideEnvFrom: _JAVA_OPTIONS

collector:
  image: otel/opentelemetry-collector-contrib:0.165.0
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
  pyroscopeAddress: pyroscope.monitoring:4040
  pyroscopeInsecure: true
  prometheusWriteUrl: http://prometheus.monitoring:9090/api/v1/write

dashboards:
  # What Grafana's sidecar looks for.
  labels: {grafana_dashboard: "1"}

alerts:
  # A PrometheusRule where the operator is installed, and otherwise a ConfigMap.
  labels: {}
