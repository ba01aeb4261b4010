"""A policy for vmpack simulate -exec: a host above the threshold gives its busiest VM to the fullest one with room."""

import json
import sys

episode = json.loads(input())
threshold: float = episode["parameters"].get("threshold", 0.8)
limits: list[float] = [threshold * host["capacity"]["cpu"] for host in episode["instance"]["hosts"]]

for line in sys.stdin:
    seen = json.loads(line)
    if "result" in seen:  # the last line
        break
    room = limits.copy()
    for host, load in zip(seen["hosts"], seen["loads"], strict=True):
        room[host] -= load  # a VM that is not running has no load
    moves: list[tuple[int, int]] = []
    for vm in sorted(range(len(seen["loads"])), key=lambda vm: -seen["loads"][vm]):
        source, load = seen["hosts"][vm], seen["loads"][vm]
        if seen["movable"][vm] and room[source] < 0:
            targets = [h for h, free in enumerate(room) if free >= load and not seen["busy"][h]]
            targets = [h for h in targets if [vm, h] not in seen["refused"]]
            if targets:
                target = min(targets, key=lambda h: room[h])
                room[source], room[target] = room[source] + load, room[target] - load
                moves.append((vm, target))
    print(json.dumps({"moves": moves}), flush=True)
