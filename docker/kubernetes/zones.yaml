# Servers for zones that never close. Each keeps its name and its journal when its pod is replaced,
# and takes its rooms up again. It needs the same image and keys as fleet.yaml, and no Agones.
# Your backend reaches the first at riposte-zones-0.riposte-zones:7779.
apiVersion: v1
kind: Service
metadata:
  name: riposte-zones
spec:
  clusterIP: None
  # A server that drains must still hand characters off.
  publishNotReadyAddresses: true
  selector: { app: riposte-zones }
  ports:
    - { name: admin, port: 7779 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: riposte-zones
spec:
  serviceName: riposte-zones
  replicas: 2
  podManagementPolicy: Parallel
  # Your backend empties a server, and then you delete its pod.
  updateStrategy: { type: OnDelete }
  selector:
    matchLabels: { app: riposte-zones }
  template:
    metadata:
      labels: { app: riposte-zones }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7779"
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: { fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: riposte
          image: riposte
          env:
            - { name: RIPOSTE_JOURNAL, value: /data/journal }
            - { name: RIPOSTE_JOURNAL_SIZE, value: 16GiB }
            - { name: RIPOSTE_THREADS, value: "2" }
            - { name: RIPOSTE_LOG_FORMAT, value: json }
            - { name: RIPOSTE_TOKEN_KEY_FILE, value: /keys/token.key }
            - { name: RIPOSTE_ADMIN_KEY_FILE, value: /keys/admin.key }
          # There is no liveness probe, since one hung zone must not restart the others.
          startupProbe:
            httpGet: { path: /healthz, port: 7779 }
            periodSeconds: 2
            failureThreshold: 150
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: keys, mountPath: /keys, readOnly: true }
      volumes:
        - name: keys
          secret: { secretName: riposte-keys }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
# Each server needs an address of its own for players, which stays when its pod moves.
apiVersion: v1
kind: Service
metadata:
  name: riposte-zones-0
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: { statefulset.kubernetes.io/pod-name: riposte-zones-0 }
  ports:
    - { name: game-tcp, port: 7777, protocol: TCP }
    - { name: game-udp, port: 7777, protocol: UDP }
    - { name: web, port: 7778, protocol: TCP }
---
# One more like it for each replica.
apiVersion: v1
kind: Service
metadata:
  name: riposte-zones-1
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: { statefulset.kubernetes.io/pod-name: riposte-zones-1 }
  ports:
    - { name: game-tcp, port: 7777, protocol: TCP }
    - { name: game-udp, port: 7777, protocol: UDP }
    - { name: web, port: 7778, protocol: TCP }
