rule_files: [../../../../deploy/helm/pilotlight/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'pilotlight_gc_live_set_time_to_full_seconds{job="a",instance="sick"}', values: 7200-60x40}
      - {series: 'pilotlight_gc_live_set_time_to_full_seconds{job="a",instance="well"}', values: 900000-60x40}
      - {series: 'pilotlight_gc_allocated_bytes_total{job="a",instance="sick"}', values: 0+1000x40}
      - {series: 'pilotlight_gc_promoted_bytes_total{job="a",instance="sick"}', values: 0+200x40}
      - {series: 'pilotlight_gc_live_set_bytes{job="a",instance="sick",quality="marked"}', values: 500+0x40}
      - {series: 'pilotlight_gc_allocated_bytes_total{job="a",instance="well"}', values: 0+1000x40}
      - {series: 'pilotlight_gc_promoted_bytes_total{job="a",instance="well"}', values: 0+10x40}
      - {series: 'pilotlight_gc_live_set_bytes{job="a",instance="well",quality="marked"}', values: 5+0x40}
      - {series: 'pilotlight_gc_allocated_bytes_total{job="a",instance="loading"}', values: 0+1000x40}
      - {series: 'pilotlight_gc_promoted_bytes_total{job="a",instance="loading"}', values: 0+900x40}
      - {series: 'pilotlight_gc_live_set_bytes{job="a",instance="loading",quality="marked"}', values: 0+900x40}
      - {series: 'pilotlight_gc_pause_time_seconds_total{job="a",instance="sick"}', values: 0+6x40}
      - {series: 'pilotlight_gc_pause_time_seconds_total{job="a",instance="well"}', values: 0+1x40}
      - {series: 'pilotlight_agent_exports_total{job="a",instance="sick",signal="profiles",outcome="rejected"}', values: 0+1x40}
      - {series: 'pilotlight_agent_exports_total{job="a",instance="well",signal="profiles",outcome="failed"}', values: 0+1x40}
      - {series: 'pilotlight_agent_sampling{job="a",instance="well"}', values: 1+0x40}
      - {series: 'pilotlight_agent_sampling{job="a",instance="paused"}', values: 0+0x40}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="JvmHeapLeak",instance="sick"}', value: 1}
          - {labels: '{alertname="JvmPrematurePromotion",instance="sick"}', value: 1}
          - {labels: '{alertname="JvmGcPauses",instance="sick"}', value: 1}
          - {labels: '{alertname="PilotlightProfilesLost",instance="sick"}', value: 1}
          - {labels: '{alertname="PilotlightProfilesLost",instance="paused"}', value: 1}
