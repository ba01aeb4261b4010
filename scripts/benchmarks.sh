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
  tr -d '\r' <"$1" | awk -F, -v OFS=, -v pattern="$2" '
    function cell(name) { return name in column ? $column[name] : "" }
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    cell("file") ~ pattern { print cell("file"), (cell("seconds") ? cell("seconds") : 1), cell("lower_bound"), cell("best_known") }'
}

# solve prints each row with the status, total and gap of its run.
solve() {
  local file seconds bound best partial=3
  while IFS=, read -r file seconds bound best; do
    "$vmpack" solve -quiet -time "${seconds}s" ${flags[@]+"${flags[@]}"} -o "$result" "$1/$file" || [[ $? == "$partial" ]]
    awk -F'[": ,]+' -v OFS=, -v row="$file,$seconds,$bound,$best" '
      $2 == "status" || $2 == "total" || $2 == "gap" { value[$2] = $3 }
      $2 == "terms" { print row, value["status"], value["total"], value["gap"]; exit }' "$result"
  done
}

tabulate() {
  awk -F, '
    function percent(known, format, value) { return known ? sprintf(format " %%", value) : "" }
    BEGIN { print "| File | Limit | Total | Against best known | Above reference bound | Own gap |\n|---|--:|--:|--:|--:|--:|" }
    $5 == "partial" { partial++; printf "| %s | %s s | partial | | | |\n", $1, $2; next }
    {
      bound = $3 + 0; best = $4 + 0; total = $6
      above = best ? 100 * (total / best - 1) : 0; overBound = bound ? 100 * (total / bound - 1) : 0
      printf "| %s | %s s | %.2f | %s | %s | %s |\n", $1, $2, total, percent(best, "%+.3f", above), percent(bound, "%.3f", overBound), percent($7 != "", "%.3f", 100 * $7)
      proved += $5 == "optimal"; bounded += bound > 0; boundedSum += overBound
      if (best && best == bound) { closed++; reached += above < 0.001; closedSum += above }
      else if (best) { unsolved++; beaten += above < -0.001; worse += above > 0.001; unsolvedSum += above }
    }
    END {
      printf "\n%d files, %d partial, %d proved optimal, %.3f %% above the reference bound on average.\n", NR, partial, proved, bounded ? boundedSum / bounded : 0
      if (closed) printf "Known optima: %d of %d reached, %.3f %% above on average.\n", reached, closed, closedSum / closed
      if (unsolved) printf "Open: %d of %d beaten, %d worse, %+.3f %% on average.\n", beaten, unsolved, worse, unsolvedSum / unsolved
    }'
}

found=''
while read -r table pattern; do
  [[ -f $data/$table ]] || { echo "${0##*/}: skipping $data/$table, which is not there" >&2 && continue; }
  found=yes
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
[[ $found ]] || { echo "${0##*/}: $data holds none of the sets" >&2 && exit 1; }
