#!/usr/bin/env bash
# Solves the benchmark sets of docs/benchmarks.md and prints a row for every file, then the totals of each set.
# usage: benchmarks.sh DATA [SOLVE FLAG]...
# DATA holds the tables named below, with the columns file, lower_bound, best_known and, optionally, seconds.
# VMPACK names the command (default: vmpack). Run it on an otherwise idle machine.
set -euo pipefail
[[ $# -gt 0 ]] || { echo "usage: ${0##*/} DATA [SOLVE FLAG]..." >&2 && exit 2; }
vmpack=${VMPACK:-vmpack} data=$1
shift
flags=("$@")
result=$(mktemp)
trap 'rm -f "$result"' EXIT

# rows prints file, seconds, lower bound and best known value for the files of a table that match a pattern.
rows() {
  tr -d '\r' <"$1" | awk -F, -v pattern="$2" '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    $column["file"] ~ pattern {
      print $column["file"], ("seconds" in column ? $column["seconds"] : 1), $column["lower_bound"], $column["best_known"] + 0
    }'
}

# solve prints each row with the status, total and gap of its run.
solve() {
  local file seconds reference
  while read -r file seconds reference; do
    "$vmpack" solve -quiet -time "${seconds}s" ${flags[@]+"${flags[@]}"} -o "$result" "$1/$file"
    awk -F'[": ,]+' -v row="$file $seconds $reference" '
      $2 == "status" || $2 == "total" || $2 == "gap" { value[$2] = $3 }
      $2 == "terms" { print row, value["status"], value["total"], value["gap"] + 0; exit }' "$result"
  done
}

tabulate() {
  awk '
    BEGIN { print "| File | Limit | Total | Against best known | Above reference bound | Own gap |\n|---|--:|--:|--:|--:|--:|" }
    {
      bound = $3; best = $4; total = $6; above = best ? 100 * (total / best - 1) : 0
      printf "| %s | %s s | %.2f | %s | %.3f %% | %.3f %% |\n", $1, $2, total, best ? sprintf("%+.3f %%", above) : "", 100 * (total / bound - 1), 100 * $7
      runs++; proved += $5 == "optimal"; overBound += 100 * (total / bound - 1)
      if (best == bound) { closed++; reached += above < 0.001; closedSum += above }
      else if (best) { unsolved++; beaten += above < -0.001; worse += above > 0.001; unsolvedSum += above }
    }
    END {
      printf "\n%d files, %d proved optimal, %.3f %% above the reference bound on average.\n", runs, proved, runs ? overBound / runs : 0
      if (closed) printf "Known optima: %d of %d reached, %.3f %% above on average.\n", reached, closed, closedSum / closed
      if (unsolved) printf "Open: %d of %d beaten, %d worse, %+.3f %% on average.\n", beaten, unsolved, worse, unsolvedSum / unsolved
    }'
}

while read -r table pattern; do
  [[ -f $data/$table ]] || { echo "${0##*/}: skipping $data/$table, which is not there" >&2 && continue; }
  printf '## %s\n\n' "$table"
  rows "$data/$table" "$pattern" | solve "$data/${table%/*}" | tabulate
  echo
done <<'SETS'
vectorpack/reference.csv _0[.]vbp
vmp/reference.csv .
cloudbalancing/reference.csv .
fleet/reference.csv .
fleet/million.csv .
SETS
