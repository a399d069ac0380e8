apiVersion: v1
kind: ConfigMap
metadata: {name: valves}
data: {version: "{{ .Chart.Version }}"}
