#!/usr/bin/env bash
# Submits a sweep as a Slurm job array, and a job that merges the shards when the array has ended.
# Running it again does only the runs that are missing. See docs/sweeps.md.
set -euo pipefail

usage() {
  cat >&2 <<USAGE
usage: ${0##*/} -n SHARDS -o RUNS.csv [-t TRACES.csv] [-c CPUS] [-m MOST] [-s SBATCH_OPTION]... [-w] -- SWEEP_ARGUMENT...
  -n  shards; beyond the cluster's MaxArraySize, a task does several in turn
  -o  the merged rows; the shards and their logs go to the folder RUNS.csv.shards
  -t  the merged convergence traces
  -c  cores of each task (default: 1)
  -m  tasks that may run at once
  -s  an option for sbatch, such as --partition=short
  -w  wait for the merge, print its report and exit with its status
VMPACK names the command (default: vmpack).
USAGE
  exit 2
}

shards='' runs='' traces='' cpus=1 most='' wait='' options=()
while getopts n:o:t:c:m:s:w flag; do
  case $flag in
    n) shards=$OPTARG ;;
    o) runs=$OPTARG ;;
    t) traces=$OPTARG ;;
    c) cpus=$OPTARG ;;
    m) most=$OPTARG ;;
    s) options+=("$OPTARG") ;;
    w) wait=yes ;;
    *) usage ;;
  esac
done
shift $((OPTIND - 1))
[[ $shards =~ ^[1-9][0-9]*$ && $cpus =~ ^[1-9][0-9]*$ && ${most:-1} =~ ^[1-9][0-9]*$ && $runs && $# -gt 0 ]] || usage
for option in ${options[@]+"${options[@]}"}; do
  # It would make an array of the merge too. sbatch takes any abbreviation of a long option.
  [[ $option != -a* && $option != --ar* ]] || { echo "${0##*/}: $option is not for -s; use -n and -m" >&2 && exit 2; }
done
unset SBATCH_ARRAY_INX

vmpack=$(command -v "${VMPACK:-vmpack}") || { echo "${0##*/}: cannot find ${VMPACK:-vmpack}; set VMPACK" >&2 && exit 1; }
folder=$runs.shards
mkdir -p -- "$folder"

# submit LOG [SBATCH_OPTION]... /dev/stdin [ARGUMENT]... submits the script on standard input.
submit() {
  sbatch --parsable ${options[@]+"${options[@]}"} --output="${folder//%/%%}/$1.log" "${@:2}"
}

limit=$(scontrol show config 2>/dev/null | awk '$1 == "MaxArraySize" { print $3 }') || true
tasks=$((${limit:-0} > 0 && shards > ${limit:-0} ? ${limit:-0} : shards))

array=$(submit %a --job-name=vmpack-sweep --array="0-$((tasks - 1))${most:+%$most}" --cpus-per-task="$cpus" \
  /dev/stdin "$vmpack" "$folder" "$shards" "$cpus" "$traces" "$tasks" "$@" <<'TASK'
#!/usr/bin/env bash
for ((shard = SLURM_ARRAY_TASK_ID; shard < $3; shard += $6)); do
  file=$2/$shard-of-$3
  # Not every cluster confines a task to its cores.
  GOMAXPROCS=$4 "$1" sweep -shard "$shard/$3" -o "$file.csv" ${5:+-traces "$file.traces.csv"} "${@:7}" || exit
done
TASK
)
array=${array%%;*}
echo "job $array runs $shards shards in $tasks tasks; the merge will report to $folder/merge.log" >&2

# After any ending, so that a task that was killed shows as missing runs and not as a job that waits forever.
status=0
submit merge --job-name=vmpack-merge --dependency="afterany:$array" ${wait:+--wait} \
  /dev/stdin "$vmpack" sweep -merge "$folder" -o "$runs" ${traces:+-traces "$traces"} "$@" <<'MERGE' || status=$?
#!/usr/bin/env bash
exec "$@"
MERGE
[[ -z $wait ]] || cat -- "$folder/merge.log" >&2
exit "$status"
