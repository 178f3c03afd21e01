apiVersion: 1
datasources:
  - {name: Prometheus, type: prometheus, uid: prometheus, access: proxy, url: "http://prometheus:9090", jsonData: {timeInterval: 10s}}
  - {name: Pyroscope, type: grafana-pyroscope-datasource, uid: pyroscope, access: proxy, url: "http://pyroscope:4040"}
