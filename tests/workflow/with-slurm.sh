#!/usr/bin/env bash
# Usage, as root on Debian: with-slurm.sh COMMAND...
# Runs COMMAND beside a one-node Slurm cluster without accounting. The packages, the configuration, the network and
# the daemons exist only in private namespaces, which end with COMMAND.
set -euo pipefail

if [ -z "${NSTAR_TEST_CLUSTER:-}" ]; then
    [ "$(id -u)" = 0 ] || { echo "the test cluster needs root" >&2; exit 2; }
    NSTAR_TEST_CLUSTER=$(mktemp -d)
    export NSTAR_TEST_CLUSTER
    trap 'rm -rf "$NSTAR_TEST_CLUSTER"' EXIT
    chmod 755 "$NSTAR_TEST_CLUSTER"
    mkdir -p "$NSTAR_TEST_CLUSTER"/{debs/partial,root/usr}
    # Unpacked, not installed: installing starts services, and makes every later start of Snakemake look for a cluster.
    apt-get update -qq
    apt-get install -qq --download-only --no-install-recommends -o Dir::Cache::archives="$NSTAR_TEST_CLUSTER/debs" \
        slurm-wlm munge iproute2
    find "$NSTAR_TEST_CLUSTER/debs" -name '*.deb' -exec dpkg --extract {} "$NSTAR_TEST_CLUSTER/root" \;
    for daemon in "$NSTAR_TEST_CLUSTER"/root/usr/sbin/*-wlm; do
        [ ! -e "$daemon" ] || ln "$daemon" "${daemon%-wlm}"
    done
    unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
    exit
fi

work=$NSTAR_TEST_CLUSTER
host=$(hostname -s)
mkdir -p "$work"/{etc/slurm,etc/munge,state,spool}
echo "127.0.0.1 localhost $host" >"$work/etc/hosts"
cat >"$work/etc/slurm/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=3000
MailProg=/bin/true
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
EOF
head -c 128 /dev/urandom >"$work/etc/munge/munge.key"
chmod -R go= "$work/etc/munge"

# The plugin drops SLURM_CONF before its inner srun, so the file must appear in /etc.
mount -t overlay -o "lowerdir=$work/etc:/etc" none /etc
mount -t overlay -o "lowerdir=$work/root/usr:/usr" none /usr
mount -t tmpfs -o mode=755 none /run
mkdir /run/munge
unset "${!SLURM_@}" "${!SBATCH_@}"
export PATH=$PATH:/usr/sbin:$work/root/bin
ip link set lo up
# getaddrinfo fails on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

munged --log-file "$work/munged.log" --seed-file "$work/munged.seed"
slurmctld
slurmd
for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format=%T)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
echo "the test cluster did not start" >&2
tail "$work"/*.log >&2
exit 1
