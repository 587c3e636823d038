load helpers

@test "every fault at every driver call ends in a valid report, with no false pass" {
	run inside "$ROOT/tests/sweep" "$EGLDOCTOR" "$ROOT/build/fake"
	echo "# ${lines[-1]}" >&3
	exits 0
}
