#!/usr/bin/env bash
# Prints the mean errors of predict behind docs/experiments.md: on 39 runs that it has not seen.
# usage: predictions.sh FOLDER [SEED]...
# The seeds are 101 to 110 by default. The runs go to FOLDER. VMPACK names the command (default: vmpack).
set -euo pipefail
[[ $# -gt 0 ]] || { echo "usage: ${0##*/} FOLDER [SEED]..." >&2 && exit 2; }
vmpack=${VMPACK:-vmpack} folder=$1
shift
[[ $# -gt 0 ]] || set -- {101..110}
mkdir -p -- "$folder"

# On 100 VMs every node has a history by the time of the test, and on 200 none has.
for setting in 100:156 200:156 200:20; do
  vms=${setting%:*} past=${setting#*:}
  printf '## %s VMs, after %s runs\n\n' "$vms" "$past"
  for seed; do
    "$vmpack" gen rsbp -vms "$vms" -seed "$seed" -set tasks=$((past + 39)) |
      "$vmpack" simulate -quiet -seed "$seed" -policy round-robin -schedule "$folder/runs.csv" -o "$folder/result.json" -
    "$vmpack" predict -hold-out 39 -node-attrs cpu,bandwidth -task-attrs size -- "$folder/runs.csv"
  done | awk -F, -v seeds=$# '
    $1 != "method" { if (!($1 in sum)) methods[++n] = $1; sum[$1] += $4 }
    END { for (i = 1; i <= n; i++) printf "%s: %.2f %%\n", methods[i], 100 * sum[methods[i]] / seeds; print "" }'
done
