rule_files: [alerts.yaml]
storage:
  tsdb:
    # Agents send what they kept during an outage, and two Collectors may overtake each other.
    out_of_order_time_window: 1h
