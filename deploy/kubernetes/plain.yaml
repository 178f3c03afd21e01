# The image has the agent: COPY --from=pilotlight:0.1.0 /opt/pilotlight/ /opt/pilotlight/
apiVersion: v1
kind: Pod
metadata:
  name: plain
spec:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    seccompProfile: {type: RuntimeDefault}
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
        - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://pilotlight-collector.pilotlight:4318"}
