# A sidecar attaches to the JVM, and again whenever it restarts. Both must run as the same user,
# and the application needs a writable /tmp, which may be noexec.
apiVersion: v1
kind: Pod
metadata:
  name: attach
spec:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    seccompProfile: {type: RuntimeDefault}
  shareProcessNamespace: true
  initContainers:
    - name: pilotlight-install
      image: pilotlight:0.1.0
      args: [install, /pilotlight]
      volumeMounts: [{name: pilotlight, mountPath: /pilotlight}]
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
    - name: pilotlight
      image: pilotlight:0.1.0
      restartPolicy: Always
      args: [attach, --watch, --agent, /pilotlight/pilotlight-agent.jar]
      resources: {requests: {cpu: 10m, memory: 64Mi}, limits: {memory: 128Mi}}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - name: OTEL_RESOURCE_ATTRIBUTES
          value: k8s.pod.name=$(POD_NAME),k8s.namespace.name=$(POD_NAMESPACE),k8s.node.name=$(NODE_NAME),k8s.container.name=app,service.instance.id=$(POD_NAMESPACE).$(POD_NAME).app
        - {name: OTEL_SERVICE_NAME, value: shop}
        - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://pilotlight-collector.pilotlight:4318"}
  containers:
    - name: app
      image: shop:1.0
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: pilotlight, mountPath: /pilotlight, readOnly: true}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - {name: pilotlight, emptyDir: {}}
    - {name: tmp, emptyDir: {}}
