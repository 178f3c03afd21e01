{{- /* CEL: whether container c defines a variable. */}}
{{- define "defines" }}(has(c.env) && c.env.exists(e, e.name == {{ toJson . }})){{ end }}

{{- /* CEL: patches that give each container that passes a test one more variable. */}}
{{- define "set" }}
          + object.spec.containers.transformList(i, c, {{ .when | default "true" }}, JSONPatch{op: "add",
              path: "/spec/containers/" + string(i) + "/env/-",
              value: {"name": dyn({{ toJson .name }}), {{ toJson (.field | default "value") }}: dyn({{ .value }})}})
{{- end }}

{{- /* CEL: a second entry of a name wins, and can refer to the first, literal or not. */}}
{{- define "extend" }}({{ include "defines" .name }} ? {{ printf "$(%s) " .name | toJson }} : "") + {{ toJson .flag }}{{ end }}
