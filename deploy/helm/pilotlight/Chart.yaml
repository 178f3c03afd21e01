apiVersion: v2
name: pilotlight
description: A Collector, dashboards, alerts, and injection of the Pilotlight agent by a pod label
version: 0.1.0
appVersion: 0.1.0
