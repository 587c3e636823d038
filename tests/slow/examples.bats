# The examples that one machine can run.
load ../cli/helpers

teardown() {
	local file
	for file in "$T"/slurm/*.pid; do
		[ ! -e "$file" ] || kill "$(cat "$file")"
	done
}

@test "the Ansible playbook" {
	printf '%s ansible_connection=local ansible_python_interpreter=/usr/bin/python3\n' one two >hosts
	run inside ansible-playbook -i hosts "$ROOT/scripts/examples/ansible.yaml" -e egldoctor="$EGLDOCTOR" -e require=render </dev/null
	exits 0
	run inside ansible-playbook -i hosts "$ROOT/scripts/examples/ansible.yaml" -e egldoctor="$EGLDOCTOR" </dev/null
	exits 2
	says "2 reports: 0 pass, 2 fail"
}

@test "the Slurm examples, on a one-node cluster" {
	needs_root
	mkdir -p "$T/slurm/state" "$T/slurm/spool"
	export SLURM_CONF=$T/slurm/slurm.conf PATH=${EGLDOCTOR%/*}:$PATH
	sed "s|@DIR@|$T/slurm|g; s|@HOST@|$(hostname -s)|g" "$FIXTURES/slurm.conf" >"$SLURM_CONF"
	(umask 077 && head -c 64 /dev/urandom >"$T/slurm/key")
	munged --force --key-file "$T/slurm/key" --socket "$T/slurm/munge" --pid-file "$T/slurm/munge.pid" --log-file "$T/slurm/munge.log" \
		--seed-file "$T/slurm/seed" 3>&-
	slurmctld 3>&-
	slurmd -N node1 3>&-
	REQUIRE=render run timeout 120 "$ROOT/scripts/examples/slurm-fleet" -N 1
	exits 0
	says "1 report: 1 pass"
	REQUIRE=render SLURMD_NODENAME=node1 "$ROOT/scripts/examples/slurm-health-check"
	[[ $(sinfo -h -o %T) != drain* ]]
	# A bad option stands for any trouble of egldoctor's own.
	REQUIRE=nonsense SLURMD_NODENAME=node1 run "$ROOT/scripts/examples/slurm-health-check"
	says "could not check"
	[[ $(sinfo -h -o %T) != drain* ]]
	REQUIRE=gpu,render SLURMD_NODENAME=node1 inside "$ROOT/scripts/examples/slurm-health-check"
	run sinfo -h -o '%T %E'
	says drain "FAIL gpu: no-gpu"
}
