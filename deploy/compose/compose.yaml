# docker compose -f deploy/compose/compose.yaml up --build, and open http://127.0.0.1:3000
name: pilotlight
services:
  shop:
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: demo}
    environment:
      OTEL_SERVICE_NAME: shop
      OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
  collector:
    image: otel/opentelemetry-collector-contrib:0.165.0
    command: [--feature-gates=service.profilesSupport, --config=/conf/collector.yaml]
    environment:
      OTLP_GRPC_ADDRESS: ":4317"
      OTLP_HTTP_ADDRESS: ":4318"
      PYROSCOPE_ADDRESS: pyroscope:4040
      PROMETHEUS_WRITE_URL: http://prometheus:9090/api/v1/write
    mem_limit: 512m
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    volumes: ["../../collector-config/collector.yaml:/conf/collector.yaml:ro"]
  pyroscope:
    image: grafana/pyroscope:2.2.1
    command: [-config.file=/conf/pyroscope.yaml]
    ports: ["127.0.0.1:4040:4040"]
    volumes: ["./pyroscope.yaml:/conf/pyroscope.yaml:ro"]
  prometheus:
    image: prom/prometheus:v3.5.0
    command: [--config.file=/conf/prometheus.yaml, --web.enable-remote-write-receiver]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/conf/prometheus.yaml:ro
      - ../helm/pilotlight/files/alerts.yaml:/conf/alerts.yaml:ro
  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/profiles.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana-datasources.yaml:/etc/grafana/provisioning/datasources/pilotlight.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/pilotlight.yaml:ro
      - ../helm/pilotlight/files/dashboards:/dashboards:ro
