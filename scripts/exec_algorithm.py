"""An algorithm for vmpack solve -exec: first fit, then the best of some random moves, again and again."""

import json
import random
from typing import Any


def ask(**request: object) -> Any:
    print(json.dumps(request), flush=True)
    return json.loads(input())


task = json.loads(input())
random.seed(task["seed"])
vms, hosts = range(len(task["instance"]["vms"])), range(len(task["instance"]["hosts"]))
assignment = [-1] * len(vms)  # the index of each VM's host
for vm in vms:
    deltas = ask(moves=[(vm, host) for host in hosts], **{"from": assignment})["deltas"]
    assignment[vm] = next((host for host in hosts if deltas[host] is not None), -1)

while True:  # vmpack ends the program when the budget is spent
    print(json.dumps({"assignment": assignment}), flush=True)
    moves = [(random.choice(vms), random.choice(hosts)) for _ in range(task["parameters"].get("tries", 50))]
    deltas = ask(moves=moves, **{"from": assignment})["deltas"]
    gains = [(delta, move) for delta, move in zip(deltas, moves, strict=True) if delta is not None and delta <= 0]
    if gains:
        vm, host = min(gains)[1]
        assignment[vm] = host
