# Real drivers and loaders that need no hardware: radeonsi on Mesa's DRM shim, virgl, and Khronos's
# OpenCL loader, which NVIDIA's images have. The shim draws nothing, so every proof fails on it.
# shellcheck disable=SC2016 # the guest's variables
load ../cli/helpers
load helpers

# radeon SYSTEM CHIP: $system runs commands beside that GPU, which sysfs shows where the shim puts it.
radeon() {
	fetch "$1"
	local sys=$T/sys address=0000:04:00.0
	local card=$sys/devices/pci0000:00/$address
	mkdir -p "$card/drm/renderD128" "$sys"/{devices/system,bus/pci/devices,bus/pci/drivers/amdgpu,dev/char}
	echo 0x030000 >"$card/class"
	echo 0x1002 >"$card/vendor"
	echo 0x73bf >"$card/device"
	printf 'DRIVER=amdgpu\nPCI_SLOT_NAME=%s\n' $address >"$card/uevent"
	ln -s ../../../bus/pci/drivers/amdgpu "$card/driver"
	ln -s ../.. "$card/drm/renderD128/device"
	ln -s ../../../devices/pci0000:00/$address "$sys/bus/pci/devices/"
	ln -s ../../devices/pci0000:00/$address/drm/renderD128 "$sys/dev/char/226:128"
	enter --bind "$SYSTEMS/$1" /
	system+=(--ro-bind "$sys" /sys --ro-bind /sys/devices/system /sys/devices/system --symlink /dev/pts/ptmx /dev/dri/renderD128
		--setenv LD_PRELOAD "$LIBDIR/libamdgpu_noop_drm_shim.so" --setenv AMDGPU_GPU_ID "$2")
	inside() {
		"${system[@]}" "$@"
	}
}

khronos() {
	fetch khronos-loader
	ln -s "$(find "$SYSTEMS/khronos-loader" -name libOpenCL.so.1)" "$T/lib/"
	export LD_LIBRARY_PATH=$T/lib
}

@test "radeonsi, Rusticl, Clover and radv are one GPU, whose pixels and results are wrong" {
	radeon radeon-13 navi21
	RUSTICL_ENABLE=radeonsi doctor
	exits 1
	expect '[.gpus[] | select(.given) | [.pci, (.egl, .opencl, .vulkan | length)]] == [["0000:04:00.0", 1, 2, 1]]'
	has wrong-pixels error
	has wrong-results error
}

@test "Clover is said not to support a GPU that it has no bitcode for, and Rusticl's setting is tried" {
	radeon radeon-13 navi21
	system+=(--ro-bind "$T/lib" /usr/lib/clc)
	doctor --require compute
	has gpu-unsupported
	expect 'any(.trials[].remedies[]; .env.RUSTICL_ENABLE == "radeonsi")'
}

@test "Mesa 22.3 is older than gfx1150" {
	radeon radeon-12 gfx1150
	doctor --require gpu
	first driver-too-old "older than the GPU"
}

@test "Khronos's loader: a pass, and its own rules for files and variables" {
	khronos
	doctor --require compute
	exits 0
	expect '.opencl.loader_kind == "khronos"'
	mkdir "$T/vendors"
	add_mount --ro-bind "$T/vendors" /etc/OpenCL/vendors
	doctor --require compute
	first driver-unregistered libpocl
	verified
	exec_cures_cl
	printf '%s \r\n' "$(cat /etc/OpenCL/vendors/pocl.icd)" >"$T/vendors/pocl.icd"
	doctor --require compute
	first manifest-invalid pocl.icd
	exec_cures_cl
	OCL_ICD_FILENAMES=$(cat /etc/OpenCL/vendors/pocl.icd) doctor --require compute
	exits 0
}

@test "Khronos's loader: a driver that crashes is named, and left out" {
	khronos
	fake_cl "on load do=crash"
	use_pocl
	export OCL_ICD_VENDORS=$T/icd/
	doctor --require compute
	first driver-crash libfake-cl.so
	exec_cures_cl
}

@test "virgl draws through a real render node, on the host's CPU" {
	needs_root
	"$ROOT/tests/guest/setup" "$ROOT/build/guest"
	mkdir share
	cp "$EGLDOCTOR" share/
	cat >share/job <<-'END'
		doctor="./egldoctor --json --timeout 120 --device /dev/dri/renderD128 --require"
		$doctor render >open.json
		$doctor gpu >gpu.json
		chmod 600 /dev/dri/*
		setpriv --reuid 1000 --regid 1000 --clear-groups $doctor render >denied.json
		true
	END
	"$ROOT/tests/guest/boot" "$ROOT/build/guest" "$PWD/share" virgl
	report=share/open.json
	expect '.ok and any(.egl_devices[].contexts[]; .renderer // "" | startswith("virgl"))'
	report=share/gpu.json
	caps render=pass gpu=fail
	report=share/denied.json
	first node-denied /dev/dri/renderD128
}
