# Injection for clusters without MutatingAdmissionPolicy. List this folder under `components`, and
# label a Deployment, StatefulSet or DaemonSet pilotlight/inject: "true".
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [values.yaml]

patches:
  - target: {group: apps, labelSelector: pilotlight/inject=true}
    patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: any}
      spec:
        template:
          spec:
            volumes:
              - {name: pilotlight, emptyDir: {}}
            initContainers:
              - name: pilotlight-install
                image: pilotlight:0.1.0
                args: [install, /pilotlight]
                volumeMounts: [{name: pilotlight, mountPath: /pilotlight}]
                securityContext:
                  runAsNonRoot: true
                  runAsUser: 65532
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  capabilities: {drop: [ALL]}
                  seccompProfile: {type: RuntimeDefault}

# A patch would need the containers' names. These reach every container, and extend what is there.
replacements:
  - source: {kind: PilotlightValues, fieldPath: mountPath}
    targets:
      - select: &labelled {group: apps, labelSelector: pilotlight/inject=true}
        fieldPaths: ["spec.template.spec.containers.*.volumeMounts.[name=pilotlight].mountPath"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: flag}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=JDK_JAVA_OPTIONS].value"]
        options: {create: true, delimiter: " ", index: -1}
  - source: {kind: PilotlightValues, fieldPath: pod}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_K8S_POD].valueFrom.fieldRef.fieldPath"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: namespace}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_K8S_NAMESPACE].valueFrom.fieldRef.fieldPath"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: node}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_K8S_NODE].valueFrom.fieldRef.fieldPath"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: attributes}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_RESOURCE_ATTRIBUTES].value"]
        options: {create: true, delimiter: ",", index: -1}
  - source: {kind: PilotlightValues, fieldPath: profilesEndpoint}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT].value"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: metricsEndpoint}
    targets:
      - select: *labelled
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_METRICS_ENDPOINT].value"]
        options: {create: true}
  - source: {kind: PilotlightValues, fieldPath: protocol}
    targets:
      - select: *labelled
        fieldPaths:
          - spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_PROFILES_PROTOCOL].value
          - spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_METRICS_PROTOCOL].value
        options: {create: true}
