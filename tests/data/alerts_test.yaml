# For `promtool test rules`. Each alert fires for the sick server, and none for the well one or for
# another program that is as sick.
rule_files:
  - ../../docker/monitoring/alerts.yaml
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="pods", instance="sick"}', values: 0x15 }
      - { series: 'up{job="pods", instance="well"}', values: 1x15 }
      - { series: 'up{job="pods", instance="other"}', values: 0x15 }
      - { series: 'process_open_fds{job="pods", instance="other"}', values: 950x15 }
      - { series: 'process_max_fds{job="pods", instance="other"}', values: 1000x15 }
      - { series: 'riposte_rooms{job="pods", instance="sick"}', values: 1x15 }
      - { series: 'riposte_rooms{job="pods", instance="well"}', values: 1x15 }
      - { series: 'riposte_hung_rooms{instance="sick"}', values: 1x15 }
      - { series: 'riposte_hung_rooms{instance="well"}', values: 0x15 }
      - { series: 'riposte_journal_lag_seconds{instance="sick"}', values: 6x15 }
      - { series: 'riposte_journal_lag_seconds{instance="well"}', values: 0.25x15 }
      - { series: 'riposte_tick_seconds_count{instance="sick"}', values: 0+1800x15 }
      - { series: 'riposte_tick_seconds_count{instance="well"}', values: 0+1800x15 }
      - { series: 'riposte_tick_overruns_total{instance="sick"}', values: 0+20x15 }
      - { series: 'riposte_tick_overruns_total{instance="well"}', values: 0+10x15 }
      - { series: 'riposte_drops_total{instance="sick", reason="full"}', values: 0+1x15 }
      - { series: 'riposte_drops_total{instance="well", reason="full"}', values: 3x15 }
      - { series: 'riposte_drops_total{instance="well", reason="silent"}', values: 0+1x15 }
      - { series: 'process_open_fds{job="pods", instance="sick"}', values: 950x15 }
      - { series: 'process_open_fds{job="pods", instance="well"}', values: 850x15 }
      - { series: 'process_max_fds{job="pods", instance="sick"}', values: 1000x15 }
      - { series: 'process_max_fds{job="pods", instance="well"}', values: 1000x15 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{instance="sick"}', value: 6 }
