# Keeps space for 200 more matches.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: riposte
spec:
  fleetName: riposte
  policy:
    type: List
    list: { key: rooms, bufferSize: 200, minCapacity: 200, maxCapacity: 20000 }
