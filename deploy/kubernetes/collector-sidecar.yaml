# A Collector in the pod, as a native sidecar: it starts before the application and stops after it.
#   kubectl create configmap pilotlight-collector --from-file=collector-config/collector.yaml
apiVersion: v1
kind: Pod
metadata:
  name: collector-sidecar
spec:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    seccompProfile: {type: RuntimeDefault}
  initContainers:
    - name: collector
      image: otel/opentelemetry-collector-contrib:0.165.0
      restartPolicy: Always
      args: [--feature-gates=service.profilesSupport, --config=/conf/collector.yaml]
      env:
        - {name: PYROSCOPE_ADDRESS, value: "pyroscope.monitoring:4040"}
        - {name: PROMETHEUS_WRITE_URL, value: "http://prometheus.monitoring:9090/api/v1/write"}
      resources: {limits: {memory: 256Mi}}
      volumeMounts: [{name: conf, mountPath: /conf}]
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
  containers:
    - name: app
      image: shop:1.0
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      env:
        - {name: JDK_JAVA_OPTIONS, value: "-javaagent:/opt/pilotlight/pilotlight-agent.jar"}
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - name: OTEL_RESOURCE_ATTRIBUTES
          value: k8s.pod.name=$(POD_NAME),k8s.namespace.name=$(POD_NAMESPACE),k8s.node.name=$(NODE_NAME),k8s.container.name=app,service.instance.id=$(POD_NAMESPACE).$(POD_NAME).app
        - {name: OTEL_SERVICE_NAME, value: shop}
        - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://localhost:4318"}
  volumes:
    - {name: conf, configMap: {name: pilotlight-collector}}
