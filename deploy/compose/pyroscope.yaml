limits:
  # Pyroscope names an OTLP profile after its period type. These give the names that Grafana knows,
  # and that the dashboards ask for.
  ingestion_relabeling_rules:
    - {action: replace, source_labels: [__name__], regex: space, target_label: __name__, replacement: memory}
    - {action: replace, source_labels: [__name__], regex: contentions, target_label: __name__, replacement: mutex}
