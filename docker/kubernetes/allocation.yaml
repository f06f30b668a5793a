# Opens the room "match-17", on a server that is in use if one has space:
#   kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: { agones.dev/fleet: riposte }
      gameServerState: Allocated
      counters:
        accepting: { minCount: 1 }
      lists:
        rooms: { minAvailable: 1 }
    - matchLabels: { agones.dev/fleet: riposte }
      gameServerState: Ready
      counters:
        accepting: { minCount: 1 }
  lists:
    rooms: { addValues: [match-17] }
