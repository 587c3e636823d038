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
