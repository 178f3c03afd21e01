# OTLP in; profiles to Pyroscope and metrics to Prometheus. It runs on the stock contrib image:
#
#   otelcol-contrib --feature-gates=service.profilesSupport --config=collector.yaml
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:OTLP_GRPC_ADDRESS:-localhost:4317}
      http:
        endpoint: ${env:OTLP_HTTP_ADDRESS:-localhost:4318}

processors:
  # When memory is short it answers 503, and the agents keep their windows and try again.
  memory_limiter:
    check_interval: 1s
    limit_percentage: 80
    spike_limit_percentage: 20
  # Remote write sends one request at a time, and one agent has about 90 points.
  batch/metrics:
    timeout: 5s
    send_batch_size: 2000
    send_batch_max_size: 2000

exporters:
  # Both OTLP exporters move the resource's strings into the dictionary, where Pyroscope 2.2 does not
  # look. The agent therefore repeats service.name and service.instance.id on each sample. Add no
  # resource attribute here that is not a string: Pyroscope would refuse the profile.
  otlp_grpc/pyroscope:
    endpoint: ${env:PYROSCOPE_ADDRESS:-localhost:4040}
    tls:
      insecure: ${env:PYROSCOPE_INSECURE:-true}
    # No batching: merged requests would pass Pyroscope's limit on a burst.
    sending_queue:
      sizer: bytes
      queue_size: 67108864
    retry_on_failure:
      max_elapsed_time: 30m
  # Prometheus needs --web.enable-remote-write-receiver.
  prometheus_remote_write:
    endpoint: ${env:PROMETHEUS_WRITE_URL:-http://localhost:9090/api/v1/write}
    # At most some 70 MiB, so that an outage of Prometheus leaves room for profiles.
    remote_write_queue:
      queue_size: 200
    retry_on_failure:
      max_elapsed_time: 30m

service:
  pipelines:
    profiles:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_grpc/pyroscope]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter, batch/metrics]
      exporters: [prometheus_remote_write]
