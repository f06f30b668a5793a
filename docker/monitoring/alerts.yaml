groups:
  - name: riposte
    rules:
      - alert: RiposteDown
        # Its job can have any name, so a server is also known by what it has lately reported.
        expr: up{job="riposte"} == 0 or (up == 0 and on (job, instance) last_over_time(riposte_rooms[1d]))
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The server does not answer. }
      - alert: RiposteRoomHung
        expr: riposte_hung_rooms > 0
        labels: { severity: critical }
        annotations: { summary: A room has stopped ticking. }
      - alert: RiposteRoomFailed
        expr: increase(riposte_rooms_failed_total[10m]) > 0
        labels: { severity: critical }
        annotations: { summary: A room ran out of memory or met a bug. }
      - alert: RiposteJournalBehind
        expr: riposte_journal_lag_seconds > 5
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The journal's disk is slow or full. }
      - alert: RiposteTicksOverrun
        expr: rate(riposte_tick_overruns_total[5m]) / rate(riposte_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Over 1% of ticks take longer than their period. }
      - alert: RiposteTurningPlayersAway
        expr: rate(riposte_drops_total{reason="full"}[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Load or a limit keeps new players out. }
      - alert: RiposteDescriptorsLow
        expr: process_open_fds / process_max_fds > 0.9 and on (job, instance) riposte_rooms
        for: 1m
        labels: { severity: warning }
        annotations: { summary: Over 90% of the file descriptors are in use. }
