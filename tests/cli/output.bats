# --output writes where a shell's > could, and harms nothing.
# shellcheck disable=SC2016 # inner shells' variables
load helpers

LINE=("$EGLDOCTOR" show "$FIXTURES/nvidia/zero-copy.json" --format line)

@test "--output replaces a plain file in one step, and a failure leaves the old one" {
	echo old >out
	ln out witness
	chmod 640 out
	run "${LINE[@]}" --output out
	[ "$status $output" = "0 " ]
	[ "$(cat witness) $(stat -c %a out) $(cut -c 1-4 out)" = "old 640 PASS" ]
	run sh -c 'trap "" XFSZ; ulimit -f 1; exec "$0" show "$1" --json --output witness' "$EGLDOCTOR" "$FIXTURES/schema-1.json"
	exits 2
	[ "$(cat witness) $(find . -type f | wc -l)" = "old 2" ]
	run "${LINE[@]}" --output missing/out
	exits 2
}

@test "--output appends to an open stream, by any of its names" {
	ln -s /dev/stdout link
	for name in /dev/stdout /dev/fd/1 /proc/self/fd/5 link job.log; do
		echo before >job.log
		{ "${LINE[@]}" --output "$name" 5>&1 && echo after; } >>job.log
		[ "$(xargs <job.log)" = "before PASS zero-copy after" ]
	done
	{ echo before && "${LINE[@]}" --output /dev/stdout && echo after; } >job.log
	[ "$(xargs <job.log)" = "before PASS zero-copy after" ]
}

@test "--output never replaces /dev/stdout itself" {
	inside bash -c 'exec >gone; rm gone; "$@" --output /dev/stdout && test -L /dev/stdout' - "${LINE[@]}"
}

@test "--output follows a dangling link, and writes to a pipe and to a mounted file" {
	mkdir real
	ln -s real/report link
	"${LINE[@]}" --output link
	[ "$(readlink link) $(cat real/report)" = "real/report PASS zero-copy" ]
	[ "$("${LINE[@]}" --output >(cat))" = "PASS zero-copy" ]
	touch outside mounted
	add_mount --bind "$PWD/outside" "$PWD/mounted"
	inside "${LINE[@]}" --output mounted
	[ "$(cat outside)" = "PASS zero-copy" ]
}

@test "--output keeps a file's owner, and honours read-only" {
	needs_root
	install -o 65534 -g 65534 -m 640 /dev/null theirs
	"${LINE[@]}" --output theirs
	[ "$(stat -c '%u %g %a' theirs) $(cat theirs)" = "65534 65534 640 PASS zero-copy" ]
	mkdir -m 777 open
	install -m 666 /dev/null open/roots
	install -o 65534 -m 444 /dev/null open/read-only
	as_nobody
	egldoctor show - --format line --output open/roots <"$FIXTURES/nvidia/zero-copy.json"
	[ "$(stat -c %u open/roots) $(cat open/roots)" = "0 PASS zero-copy" ]
	run egldoctor show - --output open/read-only <"$FIXTURES/nvidia/zero-copy.json"
	exits 2
	[ ! -s open/read-only ]
}

@test "--output leaves nothing behind under a limit on file size" {
	mkdir out
	echo old >out/one
	run bash -c 'ulimit -f 1; exec "$0" show --json --output out/one "$1"' "$EGLDOCTOR" "$FIXTURES/nvidia/zero-copy.json"
	exits 2
	[ "$(ls -A out) $(cat out/one)" = "one old" ]
}
