apiVersion: 1
providers:
  - {name: Pilotlight, type: file, options: {path: /dashboards}}
