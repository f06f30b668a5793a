# A server with bots, Prometheus and Grafana. It has no keys, so its ports stay on loopback.
name: riposte

services:
  server:
    image: riposte
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      RIPOSTE_INSECURE: "true"
      RIPOSTE_JOURNAL: /data/journal
      RIPOSTE_JOURNAL_SIZE: 1GB
    ports:
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7778:7778
      - 127.0.0.1:7779:7779
    volumes:
      - data:/data
    stop_grace_period: 30s

  bots:
    image: riposte
    pull_policy: never
    entrypoint: riposte-sim
    command: --connect server:7777 --clients 20 --cheaters 1 --rtt 80ms --resume --duration 1h
    restart: always
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v2.53.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./monitoring:/etc/prometheus:ro
    command: --config.file=/etc/prometheus/prometheus.yaml --storage.tsdb.path=/prometheus

  grafana:
    image: grafana/grafana:11.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/riposte/dashboard.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./monitoring/datasource.yaml:/etc/grafana/provisioning/datasources/riposte.yaml:ro
      - ./monitoring/dashboard.json:/etc/riposte/dashboard.json:ro

volumes:
  data:
