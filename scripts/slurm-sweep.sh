#!/usr/bin/env bash
# Submits a sweep as a Slurm job array, and a job that merges the shards when the array has ended.
# Running it again does only the runs that are missing. See docs/sweeps.md.
set -euo pipefail

usage() {
  cat >&2 <<USAGE
usage: ${0##*/} -n SHARDS -o RUNS.csv [-t TRACES.csv] [-c CPUS] [-s SBATCH_OPTION]... [-w] -- SWEEP_ARGUMENT...
  -n  tasks in the array
  -o  the merged rows; the shards and their logs go to the folder RUNS.csv.shards
  -t  the merged convergence traces
  -c  cores of each task (default: 1)
  -s  an option for sbatch, such as --partition=short
  -w  wait for the merge, print its report and exit with its status
VMPACK names the command (default: vmpack).
USAGE
  exit 2
}

shards='' runs='' traces='' cpus=1 wait='' options=()
while getopts n:o:t:c:s:w flag; do
  case $flag in
    n) shards=$OPTARG ;;
    o) runs=$OPTARG ;;
    t) traces=$OPTARG ;;
    c) cpus=$OPTARG ;;
    s) options+=("$OPTARG") ;;
    w) wait=yes ;;
    *) usage ;;
  esac
done
shift $((OPTIND - 1))
[[ $shards =~ ^[1-9][0-9]*$ && $cpus =~ ^[1-9][0-9]*$ && $runs && $# -gt 0 ]] || usage

vmpack=$(command -v "${VMPACK:-vmpack}") || { echo "${0##*/}: cannot find ${VMPACK:-vmpack}; set VMPACK" >&2 && exit 1; }
folder=$runs.shards
mkdir -p -- "$folder"

# submit LOG [SBATCH_OPTION]... /dev/stdin [ARGUMENT]... submits the script on standard input.
submit() {
  sbatch --parsable ${options[@]+"${options[@]}"} --output="${folder//%/%%}/$1.log" "${@:2}"
}

array=$(submit %a --job-name=vmpack-sweep --array="0-$((shards - 1))" --cpus-per-task="$cpus" \
  /dev/stdin "$vmpack" "$folder" "$shards" "$cpus" "$traces" "$@" <<'TASK'
#!/usr/bin/env bash
file=$2/$SLURM_ARRAY_TASK_ID-of-$3
# Not every cluster confines a task to its cores.
GOMAXPROCS=$4 exec "$1" sweep -shard "$SLURM_ARRAY_TASK_ID/$3" -o "$file.csv" ${5:+-traces "$file.traces.csv"} "${@:6}"
TASK
)
array=${array%%;*}
echo "job $array runs $shards shards; the merge will report to $folder/merge.log" >&2

# After any ending, so that a task that was killed shows as missing runs and not as a job that waits forever.
status=0
submit merge --job-name=vmpack-merge --dependency="afterany:$array" ${wait:+--wait} \
  /dev/stdin "$vmpack" sweep -merge "$folder" -o "$runs" ${traces:+-traces "$traces"} "$@" <<'MERGE' || status=$?
#!/usr/bin/env bash
exec "$@"
MERGE
[[ -z $wait ]] || cat -- "$folder/merge.log" >&2
exit "$status"
