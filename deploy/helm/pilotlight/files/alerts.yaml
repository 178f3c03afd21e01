groups:
  - name: pilotlight
    rules:
      - alert: JvmHeapLeak
        expr: pilotlight_gc_live_set_time_to_full_seconds < 6 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The live set keeps growing, and fills the heap within six hours. Open the inuse_space profile.
      - alert: JvmPrematurePromotion
        # Over a tenth of all allocation, and enough in ten minutes to replace the live set twice.
        expr: >-
          rate(pilotlight_gc_promoted_bytes_total[10m]) / rate(pilotlight_gc_allocated_bytes_total[10m]) > 0.1
          and increase(pilotlight_gc_promoted_bytes_total[10m]) > 2 * max without (quality) (pilotlight_gc_live_set_bytes)
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Objects die soon after they reach the old generation. Open the promoted_space profile.
      - alert: JvmGcPauses
        expr: rate(pilotlight_gc_pause_time_seconds_total[5m]) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The JVM spends over 5% of its time in GC pauses.
      - alert: PilotlightProfilesLost
        expr: >-
          sum by (job, instance) (increase(pilotlight_agent_exports_total{signal="profiles", outcome=~"rejected|dropped"}[10m])) > 0
          or max by (job, instance) (pilotlight_agent_sampling) == 0
        for: 5m
        labels: {severity: info}
        annotations:
          summary: Profiles are not being taken or not arriving. The JVM's stderr says why.
