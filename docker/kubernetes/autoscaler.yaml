# Keeps space for 200 more matches. A server that takes none reports all of its slots as used.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: riposte
spec:
  fleetName: riposte
  policy:
    type: Counter
    counter: { key: slots, bufferSize: 200, minCapacity: 200, maxCapacity: 20000 }
