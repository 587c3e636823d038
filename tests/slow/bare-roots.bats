# From a root that has nothing but apt, to programs that work.
load ../cli/helpers
load helpers

one_round_is_enough() {
	fetch python-without-loaders
	bare_root "$1"
	run "${system[@]}" egldoctor --require render,compute,vulkan
	exits 1
	"${system[@]}" sh -c 'egldoctor fix --require render,compute,vulkan | sh' >log 2>&1 || { tail log && false; }
	"${system[@]}" egldoctor --require render,compute,vulkan
	run "${system[@]}" egldoctor fix --require render,compute,vulkan
	says "Nothing needs fixing"
	local name
	for name in mujoco moderngl pyrender pyopencl; do
		echo "$name"
		"${system[@]}" egldoctor exec --quiet -- "$SYSTEMS/python-without-loaders/bin/python" -B "$ROOT/tests/trace/programs.py" $name
	done
}

@test "Debian 12: fix, once, and then real programs work under exec" {
	one_round_is_enough bare-12
}

@test "Debian 13: fix, once, and then real programs work under exec" {
	one_round_is_enough bare-13
}

@test "the command in a finding runs as it is printed" {
	bare_root bare-13
	"${system[@]}" egldoctor --require render --json >report.json || true
	"${system[@]}" sh -c "$(jq -r '.findings[0].fix.commands[]' report.json)" >log 2>&1 </dev/null || { tail log && false; }
	"${system[@]}" egldoctor --require render
}

@test "every package that fix or a finding can name is in Debian 12 and 13, and removes nothing" {
	local name vendor
	for name in bare-12 bare-13; do
		rm -rf "$T/root"
		bare_root $name
		"${system[@]}" apt-get -qq update
		for vendor in nvidia amd intel; do
			"${system[@]}" egldoctor fix --assume-gpu $vendor --require gpu,compute,vulkan,glx,osmesa 2>/dev/null |
				grep -o 'apt-get install [^;]*' | sed 's/install/-s install/' >simulate
			"${system[@]}" sh "$PWD/simulate" >log || { cat simulate log && false; }
			grep -q '^Inst libegl1' log
		done
	done
}
