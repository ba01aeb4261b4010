#!/usr/bin/env bash
# Runs suites of benchmarks/suites, by default all, and prints the tables behind docs/experiments.md.
# usage: experiments.sh FOLDER [SUITE]...
# A SUITE is a name or a path. The rows go to FOLDER/SUITE.csv, and a second call resumes them. VMPACK names the command (default: vmpack).
set -euo pipefail
[[ $# -gt 0 ]] || { echo "usage: ${0##*/} FOLDER [SUITE]..." >&2 && exit 2; }
vmpack=${VMPACK:-vmpack} suites=$(dirname "$0")/../benchmarks/suites folder=$1
shift
[[ $# -gt 0 ]] || set -- "$suites"/*.json
mkdir -p -- "$folder"

# metrics prints the columns that a suite's paper makes claims about.
metrics() {
  case $1 in
    htes) echo power hosts evenness waste remote seconds ;;
    htes-parameters) echo mean_utilization waste seconds ;;
    ecrwm) echo power hosts wastage mean_utilization ;;
    bat) echo hosts mean_utilization ;;
    ruv) echo power evenness ;;
    ruv-migration) echo energy_kwh migrations overload pdm slav ;;
    deadline) echo on_time energy_kwh ;;
    mqlb) echo mean_response cost ;;
    npfr) echo energy_kwh migrations sla_violation mean_response ;;
    rsbp) echo prediction_error ;;
    *) echo total ;;
  esac
}

for suite; do
  name=$(basename "$suite" .json)
  [[ -f $suite ]] || suite=$suites/$name.json
  "$vmpack" sweep -suite "$suite" -o "$folder/$name.csv"
  printf '## %s\n\n' "$name"
  for metric in $(metrics "$name"); do
    "$vmpack" compare -format markdown -by group -tables mean,pairs -metric "$metric" "$folder/$name.csv"
    echo
  done
done
