{{- $api := "" }}
{{- range list "admissionregistration.k8s.io/v1beta1" "admissionregistration.k8s.io/v1" }}
{{- if $.Capabilities.APIVersions.Has (printf "%s/MutatingAdmissionPolicy" .) }}{{ $api = . }}{{ end }}
{{- end }}
{{- if and .Values.injection.enabled $api }}
{{- $name := printf "%s-%s-inject" .Release.Namespace .Release.Name }}
{{- $collector := printf "http://%s-collector.%s:4318" .Release.Name .Release.Namespace }}
{{- $flag := printf "-javaagent:/pilotlight/pilotlight-agent.jar=%s" .Values.agent.settings | trimSuffix "=" }}
{{- $variable := .Values.injection.variable }}
{{- $fallback := .Values.injection.variableBesideEnvFrom }}
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: {{ $name }}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    objectSelector:
      matchLabels: {{ dict .Values.injection.label "true" | toJson }}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
    - name: not-yet-injected
      expression: '!has(object.spec.volumes) || !object.spec.volumes.exists(v, v.name == "pilotlight")'
  mutations:
    # One patch, so that it applies whole or not at all: a flag without its jar would stop the JVM.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.spec.volumes) ? [] : [JSONPatch{op: "add", path: "/spec/volumes", value: []}])
          + (has(object.spec.initContainers) ? [] : [JSONPatch{op: "add", path: "/spec/initContainers", value: []}])
          + [JSONPatch{op: "add", path: "/spec/volumes/-", value: {"name": dyn("pilotlight"), "emptyDir": dyn({})}},
             JSONPatch{op: "add", path: "/spec/initContainers/-", value: {
               "name": dyn("pilotlight-install"),
               "image": dyn({{ toJson .Values.agent.image }}),
               "args": dyn(["install", "/pilotlight"]),
               "volumeMounts": dyn([{"name": "pilotlight", "mountPath": "/pilotlight"}]),
               "resources": dyn({"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"cpu": "1", "memory": "128Mi"}}),
               "securityContext": dyn({
                 "runAsNonRoot": dyn(true),
                 "runAsUser": dyn(65532),
                 "allowPrivilegeEscalation": dyn(false),
                 "readOnlyRootFilesystem": dyn(true),
                 "capabilities": dyn({"drop": ["ALL"]}),
                 "seccompProfile": dyn({"type": "RuntimeDefault"})})}}]
          {{- range list "env" "volumeMounts" }}
          + object.spec.containers.transformList(i, c, !has(c.{{ . }}), JSONPatch{op: "add",
              path: "/spec/containers/" + string(i) + "/{{ . }}", value: []})
          {{- end }}
          + object.spec.containers.transformList(i, c, JSONPatch{op: "add",
              path: "/spec/containers/" + string(i) + "/volumeMounts/-",
              value: {"name": dyn("pilotlight"), "mountPath": dyn("/pilotlight"), "readOnly": dyn(true)}})
          {{- $usual := printf "(!has(c.envFrom) || %s)" (include "defines" $variable) }}
          {{- template "set" dict "name" $variable "when" $usual "value" (include "extend" (dict "name" $variable "flag" $flag)) }}
          {{- template "set" dict "name" $fallback "when" (printf "!%s" $usual) "value" (include "extend" (dict "name" $fallback "flag" $flag)) }}
          {{- range $key, $path := dict "POD" "metadata.name" "NAMESPACE" "metadata.namespace" "NODE" "spec.nodeName" }}
          {{- template "set" dict "name" (printf "OTEL_K8S_%s" $key) "field" "valueFrom" "value" (dict "fieldRef" (dict "fieldPath" $path) | toJson) }}
          {{- end }}
          {{- template "set" dict "name" "OTEL_RESOURCE_ATTRIBUTES" "value" (printf `"k8s.pod.name=$(OTEL_K8S_POD),k8s.namespace.name=$(OTEL_K8S_NAMESPACE),k8s.node.name=$(OTEL_K8S_NODE),k8s.container.name=" + c.name + ",service.instance.id=$(OTEL_K8S_NAMESPACE).$(OTEL_K8S_POD)." + c.name + (%s ? ",$(OTEL_RESOURCE_ATTRIBUTES)" : "")` (include "defines" "OTEL_RESOURCE_ATTRIBUTES")) }}
          {{- /* A pod's general endpoint is for its traces and metrics, and may have no profiles pipeline. */}}
          {{- $noProfiles := printf "!%s" (include "defines" "OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT") }}
          {{- $noMetrics := printf "!%s && !%s" (include "defines" "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT") (include "defines" "OTEL_EXPORTER_OTLP_ENDPOINT") }}
          {{- range list (list "PROFILES" $noProfiles "v1development/profiles") (list "METRICS" $noMetrics "v1/metrics") }}
          {{- template "set" dict "name" (printf "OTEL_EXPORTER_OTLP_%s_ENDPOINT" (index . 0)) "when" (index . 1) "value" (printf "%s/%s" $collector (index . 2) | toJson) }}
          {{- template "set" dict "name" (printf "OTEL_EXPORTER_OTLP_%s_PROTOCOL" (index . 0)) "when" (index . 1) "value" `"http/protobuf"` }}
          {{- end }}
---
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
spec:
  policyName: {{ $name }}
{{- end }}
