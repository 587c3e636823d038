# shellcheck shell=bash disable=SC2034,SC2154 # the variables of the other helpers
# Other systems and real programs, which are fetched once into build/systems.

SYSTEMS=$ROOT/build/systems

fetch() {
	needs_root
	needs_sandbox
	local name result
	for name; do
		result=0
		"$ROOT/tests/slow/fetch-system" "$name" "$SYSTEMS/$name" || result=$?
		[ "$result" != 75 ] || skip "the packages of $name cannot be fetched"
		[ "$result" = 0 ] || return
	done
	CLIENTS=$T/clients
}

# enter BWRAP-OPTION...: commands run in a root of these mounts, which also shows this test's files.
enter() {
	system=(bwrap "$@" --proc /proc --dev /dev --ro-bind /sys /sys --bind "$ROOT" "$ROOT"
		--bind "$BATS_RUN_TMPDIR" "$BATS_RUN_TMPDIR" --setenv TMPDIR "$T")
}

# bare_root NAME: a fresh copy of it, in which $system runs commands.
bare_root() {
	fetch "$1"
	cp -a "$SYSTEMS/$1" "$T/root"
	enter --bind "$T/root" / --cap-add ALL --ro-bind /etc/resolv.conf /etc/resolv.conf --ro-bind /etc/hosts /etc/hosts
	system+=(--setenv TMPDIR /tmp --setenv PATH "${EGLDOCTOR%/*}:/usr/sbin:/usr/bin")
}

# emulate ROOT BWRAP-OPTION...: aarch64 programs run in the root, by a binfmt_misc of this test's own.
emulate() {
	unshare -Urm mount -t binfmt_misc none "$T" 2>/dev/null || skip "this kernel has no private binfmt_misc"
	enter --bind "$1" / "${@:2}"
	local elf='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
	local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
	mkdir -p "$T/binfmt"
	# shellcheck disable=SC2016 # the inner shell's arguments
	system=(unshare -Urm sh -c 'mount -t binfmt_misc none "$0" && printf %s "$1" >"$0/register" && shift && exec "$@"'
		"$T/binfmt" ":arm:M::$elf:$mask:$(command -v qemu-aarch64-static):F" "${system[@]}")
}
