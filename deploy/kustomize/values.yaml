# What the component injects. It is never applied to the cluster.
apiVersion: pilotlight/v1
kind: PilotlightValues
metadata:
  name: pilotlight
  annotations: {config.kubernetes.io/local-config: "true"}
profilesEndpoint: http://pilotlight-collector.pilotlight:4318/v1development/profiles
metricsEndpoint: http://pilotlight-collector.pilotlight:4318/v1/metrics
mountPath: /pilotlight
flag: -javaagent:/pilotlight/pilotlight-agent.jar
pod: metadata.name
namespace: metadata.namespace
node: spec.nodeName
attributes: k8s.pod.name=$(OTEL_K8S_POD),k8s.namespace.name=$(OTEL_K8S_NAMESPACE),k8s.node.name=$(OTEL_K8S_NODE),service.instance.id=$(OTEL_K8S_NAMESPACE).$(OTEL_K8S_POD)
protocol: http/protobuf
