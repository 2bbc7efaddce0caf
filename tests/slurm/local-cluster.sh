#!/usr/bin/env bash
# A real Slurm with two compute nodes on this machine, in a private network namespace, for tests. Needs root.
#   local-cluster.sh run COMMAND...     start, run the command against it, stop
#   local-cluster.sh start DIR | exec DIR COMMAND... | stop DIR
# Slurm's clients must run through `exec`: without a configuration they look for a controller on the network.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
self=$(realpath "$0")

write_configuration() {
  local host
  host=$(hostname -s)
  cat > "$1/slurm.conf" <<CONFIGURATION
ClusterName=rocequiv
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$1/munge/socket
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool/%n
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd-%n.pid
SlurmctldLogFile=$1/slurmctld.log
SlurmdLogFile=$1/slurmd-%n.log
JobCompType=jobcomp/filetxt
JobCompLoc=$1/jobs.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=900
JobRequeue=0
NodeName=one NodeHostname=$host NodeAddr=127.0.0.1 Port=6821 CPUs=1 RealMemory=8000
NodeName=two NodeHostname=$host NodeAddr=127.0.0.1 Port=6822 CPUs=1 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=other Nodes=ALL State=UP
CONFIGURATION
  # Snakemake's job-step plugin drops SLURM_CONF before it calls srun.
  printf '#!/usr/bin/env bash\nSLURM_CONF=%q exec %q "$@"\n' "$1/slurm.conf" "$(command -v srun)" > "$1/bin/srun"
  chmod +x "$1/bin/srun"
}

start_daemons() {
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # name resolution ignores IPv4 when 127.0.0.1 is the only address
  export SLURM_CONF=$1/slurm.conf
  munged --key-file="$1/munge/key" --socket="$1/munge/socket" --pid-file="$1/munged.pid" \
    --log-file="$1/munged.log" --seed-file="$1/munge/seed"
  slurmctld
  slurmd -N one
  slurmd -N two
  for _ in $(seq 60); do
    [[ $(sinfo --noheader --partition=main --format=%t 2> /dev/null) == idle ]] && return
    sleep 0.5
  done
  tail "$1"/*.log >&2
  echo "Slurm did not start." >&2
  return 1
}

start() {
  for program in slurmctld slurmd sbatch munged ip unshare nsenter; do
    command -v $program > /dev/null || { echo "$program is not installed." >&2 && exit 1; }
  done
  mkdir -p "$1"/{state,spool/one,spool/two,munge,bin}
  chmod 755 "$1" "$1/munge"
  (umask 077 && head -c 128 /dev/urandom > "$1/munge/key")
  write_configuration "$1"
  unshare --net "$self" start-daemons "$1"
}

inside() {
  SLURM_CONF=$1/slurm.conf ROCEQUIV_TEST_SLURM=$1 PATH=$1/bin:$PATH \
    nsenter --net --target "$(cat "$1/slurmctld.pid")" "${@:2}"
}

stop() {
  [[ ! -f $1/slurmctld.pid ]] || inside "$1" scancel --user=root || true
  for daemon in slurmd-one slurmd-two slurmctld munged; do
    [[ -f $1/$daemon.pid ]] || continue
    pid=$(cat "$1/$daemon.pid")
    kill "$pid" 2> /dev/null || continue
    for _ in $(seq 50); do
      kill -0 "$pid" 2> /dev/null || break
      sleep 0.1
    done
  done
}

case ${1:-} in
  start) start "$(realpath -m "$2")" ;;
  start-daemons) start_daemons "$2" ;;
  exec) inside "$(realpath "$2")" "${@:3}" ;;
  stop) stop "$(realpath "$2")" ;;
  run)
    folder=$(mktemp -d)
    trap 'stop "$folder"; rm -rf "$folder"' EXIT
    start "$folder"
    inside "$folder" "${@:2}"
    ;;
  *) sed -n '2,5s/^# //p' "$self" >&2 && exit 2 ;;
esac
