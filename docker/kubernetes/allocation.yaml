# Opens the room "match-17", on a server that is in use if one has space:
#   kubectl create -f allocation.yaml -o yaml
# If its state is UnAllocated, create it again. That is usual in a burst.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: { agones.dev/fleet: riposte, version: current }
      gameServerState: Allocated
      counters:
        accepting: { minCount: 1 }
      lists:
        rooms: { minAvailable: 1 }
    - matchLabels: { agones.dev/fleet: riposte, version: current }
      gameServerState: Ready
      counters:
        accepting: { minCount: 1 }
  lists:
    rooms: { addValues: [match-17] }
