# Four testers in one run. Set SERVER, and a START that leaves them time to be scheduled.
# Each prints its JSON report; give those to `riposte-sim merge`.
apiVersion: batch/v1
kind: Job
metadata:
  name: riposte-load-test
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sim
          image: riposte
          env:
            - { name: SERVER, value: "192.0.2.1:7777" }
            - { name: START, value: "2030-01-31T02:00:00Z" }
          command: [sh, -c]
          # Shards count from 1. Kubernetes turns $$ into $.
          args:
            - >-
              riposte-sim --connect "$SERVER" --token-key /keys/token.key
              --clients 1000 --room-size 10 --duration 5m
              --run-id load-test --start-at "$START" --shard "$$((JOB_COMPLETION_INDEX + 1))/4"
              --json report.json >summary.txt 2>&1;
              status=$?; cat report.json || cat summary.txt; exit $status
          resources:
            requests: { cpu: "2", memory: 1Gi }
          volumeMounts:
            - { name: keys, mountPath: /keys, readOnly: true }
      volumes:
        - name: keys
          secret: { secretName: riposte-keys }
