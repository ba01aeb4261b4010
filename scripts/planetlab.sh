#!/usr/bin/env bash
# Simulates days of PlanetLab load under both models, and prints the tables behind docs/simulation.md.
# usage: planetlab.sh FOLDER DAY...
# Each DAY is a folder or an archive of traces. Instances and rows go to FOLDER. VMPACK names the command (default: vmpack).
set -euo pipefail
[[ $# -gt 1 ]] || { echo "usage: ${0##*/} FOLDER DAY..." >&2 && exit 2; }
vmpack=${VMPACK:-vmpack} folder=$1
shift
mkdir -p -- "$folder/all" "$folder/cpu"

for day; do
  name=$(basename "$day" .tar.gz)
  "$vmpack" import planetlab -o "$folder/all/$name.json" -- "$day"
  "$vmpack" import planetlab -cpu-only -o "$folder/cpu/$name.json" -- "$day"
done

while read -r name model instances policies metrics; do
  "$vmpack" sweep -jobs 1 -model "$model" -policies "$policies" -o "$folder/$name.csv" "$folder/$instances"
  printf '## %s\n\n' "$name"
  for metric in $metrics; do
    "$vmpack" compare -format markdown -tables mean -metric "$metric" "$folder/$name.csv"
    echo
  done
done <<'SWEEPS'
cloudsim cloudsim all dvfs,thr-mmt,iqr-mmt,mad-mmt,lr-mmt,lr-mc,auto energy_kwh migrations overload slatah pdm
cpu-only default cpu thr-mmt,lr-mmt,ruv,auto energy_kwh lower_bound migrations overload
all-resources default all lr-mmt,auto energy_kwh lower_bound migrations overload
SWEEPS
