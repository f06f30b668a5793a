# It needs the image in your registry, and two keys:
#   kubectl create secret generic riposte-keys --from-file=token.key --from-file=admin.key
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: riposte
spec:
  replicas: 2
  # After an update, the old servers take no more matches, and so they empty and shut down.
  allocationOverflow:
    labels: { version: retired }
  template:
    metadata:
      labels: { version: current }
    spec:
      # The server drains on SIGTERM. Without this, `kubectl drain` would wait for ever.
      eviction: { safe: Always }
      ports:
        # Lanes need TCP and UDP under one number. An allocation calls it game-tcp and game-udp.
        - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCPUDP }
        - { name: web, portPolicy: Dynamic, containerPort: 7778, protocol: TCP }
      health: { initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3 }
      counters:
        rooms: { count: 0, capacity: 1000 }
        players: { count: 0, capacity: 20000 }
        accepting: { count: 1, capacity: 1 }
        # For the autoscaler. Give it the same capacity as the list.
        slots: { count: 0, capacity: 100 }
      lists:
        # The matches that one server takes at a time.
        rooms: { capacity: 100 }
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7779"
        spec:
          # A Service called riposte would otherwise set RIPOSTE_PORT.
          enableServiceLinks: false
          terminationGracePeriodSeconds: 330
          containers:
            - name: riposte
              image: riposte
              env:
                - { name: RIPOSTE_AGONES, value: "true" }
                - { name: RIPOSTE_THREADS, value: "2" }
                - { name: RIPOSTE_DRAIN, value: 5m }
                - { name: RIPOSTE_LOG_FORMAT, value: json }
                - { name: RIPOSTE_TOKEN_KEY_FILE, value: /keys/token.key }
                - { name: RIPOSTE_ADMIN_KEY_FILE, value: /keys/admin.key }
              resources:
                # A limit on the CPU would throttle ticks.
                requests: { cpu: "2", memory: 1Gi }
                limits: { memory: 2Gi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: keys, mountPath: /keys, readOnly: true }
          volumes:
            - name: keys
              secret: { secretName: riposte-keys }
