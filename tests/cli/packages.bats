# Building from a clone, the packages, and the examples that one machine can run.
load helpers

setup_file() {
	export CLONE=$BATS_FILE_TMPDIR/clone
	[[ $EGLDOCTOR != */sanitized/* ]] || return 0
	# A repository of the working tree, so that uncommitted changes are tested too.
	mkdir "$CLONE.git"
	tar -C "$ROOT" -c Makefile README.md man scripts src | tar -C "$CLONE.git" -x
	git -C "$CLONE.git" init -q
	git -C "$CLONE.git" add .
	git -C "$CLONE.git" -c user.name=test -c user.email=test@localhost commit -qm test
	git clone -q "file://$CLONE.git" "$CLONE"
}

teardown() {
	local file
	for file in "$T"/slurm/*.pid; do
		[ ! -e "$file" ] || kill "$(cat "$file")"
	done
}

in_clone() {
	needs_plain_build "play no part in packages"
	env -u MAKEFLAGS make -s -j "$(nproc)" -C "$CLONE" "$@"
}

# Asserts that a prefix holds everything, and that its binary does the main job with libc alone.
check_prefix() {
	EGLDOCTOR=$1/bin/egldoctor doctor
	first no-gl-sharing
	run sh -c "objdump -p '$1/bin/egldoctor' | awk '/NEEDED/ { print \$2 }' | grep -vE '^(lib(c|dl|pthread)\\.so|ld-linux)'"
	[ -z "$output" ]
	ls "$1"/share/man/man{1/egldoctor.1,5/egldoctor-report.5,7/egldoctor-findings.7,7/egldoctor-routes.7}* "$1"/share/zsh/*/_egldoctor \
		"$1/share/bash-completion/completions/egldoctor" "$1/share/doc/egldoctor/JANSSON-NOTICE" "$1/share/egldoctor/report.schema.json"
}

@test "the README's first command builds without the headers, and installs nothing" {
	needs_plain_build "play no part in packages"
	for folder in EGL KHR GL CL vulkan libdrm; do
		add_mount --tmpfs "/usr/include/$folder"
	done
	before=$(dpkg -l)
	run inside env -u MAKEFLAGS "$CLONE/scripts/probe" --require render
	exits 0
	says "without installing" "PASS (required: render)"
	[ "$(dpkg -l)" = "$before" ]
}

@test "make install, with PREFIX and DESTDIR" {
	in_clone install PREFIX=/opt/doctor DESTDIR="$T/a stage"
	check_prefix "$T/a stage/opt/doctor"
	for id in $("$EGLDOCTOR" explain | cut -d ' ' -f 1); do
		tr -d '\134' <"$T/a stage/opt/doctor/share/man/man7/egldoctor-findings.7" | grep -qxF ".SS $id"
	done
}

@test "make deb" {
	in_clone deb
	dpkg -x "$CLONE"/build/egldoctor_*.deb "$T/deb"
	check_prefix "$T/deb/usr"
	[[ $(dpkg -f "$CLONE"/build/egldoctor_*.deb Depends) =~ ^libc6\ [^,]*$ ]]
}

@test "make dist: the binary runs on glibc 2.28" {
	needs_plain_build "play no part in packages"
	export SYSROOT=${SYSROOT:-$ROOT/build/sysroot}
	[ -d "$SYSROOT" ] || "$ROOT/scripts/package/sysroot" "$SYSROOT" || skip "the glibc 2.28 sysroot cannot be fetched"
	in_clone dist
	tar -xf "$CLONE"/build/egldoctor-*.tar.gz --strip-components 1 -C "$T/lib"
	check_prefix "$T/lib"
	run "$SYSROOT"/lib64/ld-2.28.so --library-path "$SYSROOT/lib64" "$T/lib/bin/egldoctor" show "$FIXTURES/schema-1.json" --format line
	says driver-unregistered
}

@test "completion offers commands, capabilities and findings" {
	# shellcheck source=scripts/completion/egldoctor.bash
	source "$ROOT/scripts/completion/egldoctor.bash"
	for line in "dev:devices" "--require gpu,comp:gpu,compute" "explain wrong-p:wrong-pixels" "info --h:--has"; do
		read -ra COMP_WORDS <<<"egldoctor ${line%:*}"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_egldoctor "$EGLDOCTOR"
		[ "${COMPREPLY[*]}" = "${line#*:}" ]
	done
	zsh -n "$ROOT/scripts/completion/egldoctor.zsh"
}

@test "the Ansible playbook" {
	needs_plain_build "play no part in the examples"
	printf '%s ansible_connection=local ansible_python_interpreter=/usr/bin/python3\n' one two >hosts
	run inside ansible-playbook -i hosts "$ROOT/scripts/examples/ansible.yaml" -e egldoctor="$EGLDOCTOR" -e require=render </dev/null
	exits 0
	run inside ansible-playbook -i hosts "$ROOT/scripts/examples/ansible.yaml" -e egldoctor="$EGLDOCTOR" </dev/null
	exits 2
	says "2 reports: 0 pass, 2 fail"
}

@test "the Slurm examples, on a one-node cluster" {
	needs_plain_build "play no part in the examples"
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
	REQUIRE=gpu,render SLURMD_NODENAME=node1 inside "$ROOT/scripts/examples/slurm-health-check"
	run sinfo -h -o '%T %E'
	says drain "FAIL gpu: no-gpu"
}
