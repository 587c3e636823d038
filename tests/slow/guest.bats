# Real sharing and real DRM nodes, in one boot of the QEMU guest. tests/guest/job has the cases.
load ../cli/helpers

setup_file() {
	export SHARE=$BATS_FILE_TMPDIR/share NO_GUEST=
	local guest=${GUEST:-$ROOT/build/guest} status=0
	if [ "$(uname -m)" != x86_64 ] || { [ "$(id -u)" != 0 ] && [ ! -e "$guest/initrd.cpio" ]; }; then
		NO_GUEST="the guest needs x86-64, and root to build it: sudo tests/guest/setup build/guest"
	elif [ "$(id -u)" = 0 ]; then
		"$ROOT/tests/guest/setup" "$guest" | sed 's/^/# /' >&3
		status=${PIPESTATUS[0]}
	fi
	[ "$status" != 75 ] || NO_GUEST="the guest's packages cannot be fetched"
	[ -z "$NO_GUEST" ] || return 0
	[ "$status" = 0 ]

	mkdir "$SHARE"
	cp "$EGLDOCTOR" "$ROOT/tests/guest/job" "$guest/initrd/busybox" "$SHARE/"
	"$EGLDOCTOR" recipe gl-sharing >"$SHARE/gl-sharing.c"
	(cd "$SHARE" && sh -c "$(sed -n '1s|^// ||p' gl-sharing.c)")
	"$ROOT/tests/guest/boot" "$guest" "$SHARE"
}

in_guest() {
	[ -z "$NO_GUEST" ] || skip "$NO_GUEST"
	report=$SHARE/$1.out
	status=$(cat "$SHARE/$1.status")
	cat "$SHARE/$1.err"
	! grep -q '"capabilities"' "$report" || cp "$report" "$REPORTS/guest-$1.json"
}

@test "guest: interop passes on real drivers, for a buffer and a texture" {
	in_guest interop
	exits 0
	caps render=pass gpu=fail compute=pass interop=pass zero-copy=pass
	errors 0
	expect '.attempts[0] | .status == "pass" and .buffers and .images'
	has needs-global-symbols note
}

@test "guest: the gl-sharing recipe passes" {
	in_guest recipe
	exits 0
	grep -q "round trip" "$report"
}

@test "guest: without /dev/udmabuf it fails, and is not taken for a refusal of EGL" {
	in_guest no-udmabuf
	exits 1
	first no-gl-sharing rusticl
	expect '.findings[0].fix.text | contains("/dev/udmabuf")'
}

@test "guest: devices joins real DRM nodes, and marks the virtual ones" {
	in_guest devices
	exits 0
	expect '.devices[] | select(.kernel_driver | startswith("virtio")) | .pci != null and (.egl | length == 1) and (.nodes | index("/dev/dri/renderD128"))'
	expect '.devices[] | select(.kernel_driver == "vgem") | (.egl | length == 1) and (.nodes | index("/dev/dri/renderD129"))'
	expect 'all(.devices[]; .given | not)'
}

@test "guest: a DRM node selects its device" {
	in_guest selected
	exits 0
	expect '[.egl_devices[] | select(.kind == "device" and .contexts != []) | .nodes[]] | sort == ["/dev/dri/card1", "/dev/dri/renderD129"]'
}

@test "guest: a user outside the node's group is told to join it, and then passes" {
	in_guest denied
	exits 1
	first node-denied /dev/dri/renderD129
	expect '.findings[0].fix.commands[0] | contains("usermod -aG")'
	in_guest in-group
	exits 0
}

@test "guest: a device cgroup is told apart from a permission" {
	in_guest cgroup
	exits 1
	first node-blocked /dev/dri/renderD129
}
