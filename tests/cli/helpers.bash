# shellcheck shell=bash
# What every command-line test shares. Each test starts on a machine with Mesa, PoCL and no GPU.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
EGLDOCTOR=${EGLDOCTOR:-$ROOT/build/egldoctor}
REPORTS=${REPORTS:-$BATS_SUITE_TMPDIR}
FIXTURES=$ROOT/tests/fixtures
LIBDIR=/usr/lib/$(cc -print-multiarch)
MESA_JSON=/usr/share/glvnd/egl_vendor.d/50_mesa.json

setup() {
	T=$BATS_TEST_TMPDIR
	local name
	for name in $(compgen -e); do
		case $name in
		DISPLAY | WAYLAND_DISPLAY | LD_LIBRARY_PATH | EGL_* | __EGL* | OCL_* | CUDA_* | NVIDIA_* | CONDA_* | SLURM_* | RUSTICL_* | XDG_* | VK_* | MUJOCO_* | COLUMNS | NO_COLOR)
			unset "$name"
			;;
		esac
	done
	export HOME=$T/home LC_ALL=C.UTF-8 POCL_CACHE_DIR=$BATS_SUITE_TMPDIR/pocl MESA_SHADER_CACHE_DIR=$BATS_SUITE_TMPDIR/mesa
	mkdir -p "$HOME" "$T/lib" "$T/icd" "$T/pci/devices/0000:00:00.0" "$T/driver" "$T/cwd"
	echo 0x060000 >"$T/pci/devices/0000:00:00.0/class"
	cd "$T/cwd" || return
	mounts=()
	user=()
	runs=0
}

can_sandbox() {
	[ -z "${NO_SANDBOX:-}" ]
}

needs_sandbox() {
	can_sandbox || skip "bubblewrap cannot make a sandbox here"
}

needs_root() {
	[ "$(id -u)" = 0 ] || skip "it needs root"
}

needs_plain_build() {
	[[ $EGLDOCTOR != */sanitized/* ]] || skip "the sanitizers $1"
}

# Runs a command on the test's machine: no real GPU, and the test's own mounts and user.
inside() {
	if can_sandbox; then
		bwrap --die-with-parent --bind / / --dev /dev --ro-bind "$T/pci" /sys/bus/pci --ro-bind "$T/driver" /proc/driver \
			"${mounts[@]}" "${user[@]}" "$@"
	else
		"$@"
	fi
}

add_mount() {
	needs_sandbox
	mounts+=("$@")
}

as_nobody() {
	needs_root
	needs_sandbox
	chmod go+x "$BATS_RUN_TMPDIR"
	cp "$EGLDOCTOR" "$T/egldoctor"
	[[ $EGLDOCTOR != */sanitized/* ]] || { mkdir "$T/sanitized" && mv "$T/egldoctor" "$T/sanitized/"; }
	EGLDOCTOR=$(find "$T" -name egldoctor -type f)
	unset POCL_CACHE_DIR MESA_SHADER_CACHE_DIR
	user=(--cap-add ALL setpriv --reuid 65534 --regid 65534 --clear-groups)
}

egldoctor() {
	inside "$EGLDOCTOR" "$@"
}

# Runs egldoctor for JSON. Sets $status, and $report to the file. Reports are kept for the last tests.
doctor() {
	report=$T/output.json
	case ${1:-} in
	devices | info | routes | fleet | diff) ;;
	*) report=$REPORTS/$BATS_SUITE_TEST_NUMBER-$((++runs)).json ;;
	esac
	status=0
	egldoctor "$@" --json >"$report" || status=$?
	[ -s "$report" ] || rm "$report"
}

# Asserts a jq expression on the last report.
expect() {
	# On an empty file, jq 1.6 finds anything true.
	[ -s "$report" ] && jq -e "$@" "$report" >/dev/null && return
	echo "not true: $*"
	jq -c 'if .findings then .capabilities, (.findings[] | [.id, .severity, .blocks, .summary, .fix.verified, .fix.env]) else . end' "$report"
	return 1
}

exits() {
	[ "$status" = "$1" ] && return
	echo "exit status $status, not $1: ${output:-} ${stderr:-}"
	[ ! -e "${report:-}" ] || expect false
	return 1
}

# Asserts that the last `run` printed each text.
says() {
	local text
	for text; do
		[[ "$output${stderr:-}" == *"$text"* ]] || { echo "no '$text' in: $output ${stderr:-}" && return 1; }
	done
}

never_says() {
	local text
	for text; do
		[[ "$output${stderr:-}" != *"$text"* ]] || { echo "'$text' is in: $output ${stderr:-}" && return 1; }
	done
}

# caps render=pass gpu=fail ...
caps() {
	local pair
	for pair; do
		expect ".capabilities[\"${pair%=*}\"] == \"${pair#*=}\"" || return
	done
}

# first ID [CULPRIT]: the first finding, and a text that its summary holds.
first() {
	# shellcheck disable=SC2016 # jq's variables
	expect --arg id "$1" --arg text "${2:-}" '.findings[0] | .id == $id and (.summary | contains($text))'
}

# has ID [SEVERITY]
has() {
	# shellcheck disable=SC2016 # jq's variables
	expect --arg id "$1" --arg severity "${2:-}" 'any(.findings[]; .id == $id and (.severity | startswith($severity)))'
}

lacks() {
	# shellcheck disable=SC2016 # jq's variables
	expect --arg id "$1" 'all(.findings[]; .id != $id)'
}

# advises TEXT: the first finding's fix holds it, in its words or its commands.
advises() {
	# shellcheck disable=SC2016 # jq's variables
	expect --arg text "$1" '.findings[0].fix | [.text, .commands[], .lasting[]] | any(contains($text))'
}

errors() {
	expect "[.findings[] | select(.severity == \"error\")] | length == $1"
}

verified() {
	expect '.findings[0].fix.verified'
}

manifest() {
	printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s"}}\n' "$1"
}

# fake KIND FILE LINE...: a copy of a fake driver with its script; see tests/fake/fake.h.
fake() {
	cp "$ROOT/build/fake/$1.so" "$2"
	printf '%s\n' "${@:3}" >"$2.script"
}

# These register a fake in place of the real drivers. $as names a second one.
fake_egl() {
	local library=$T/lib/libEGL_${as:-fake}.so.0
	fake egl "$library" "$@"
	manifest "$library" >"$T/${as:-fake}.json"
	[[ ${__EGL_VENDOR_LIBRARY_FILENAMES:-} == *"$T/${as:-fake}.json"* ]] || use_egl "$T/${as:-fake}.json"
}

fake_cl() {
	fake cl "$T/lib/lib${as:-fake}-cl.so" "$@"
	echo "$T/lib/lib${as:-fake}-cl.so" >"$T/icd/${as:-fake}.icd"
	export OCL_ICD_VENDORS=$T/icd
	# A trial without that variable would start the real drivers, which takes seconds. This mount
	# goes first, so that a test's own lies over it.
	if can_sandbox && [ ! -d "$T/no-icd" ]; then
		mkdir "$T/no-icd"
		mounts=(--ro-bind "$T/no-icd" /etc/OpenCL/vendors "${mounts[@]}")
	fi
}

fake_cuda() {
	mkdir -p "$T/cuda"
	fake cuda "$T/cuda/libcuda.so.1" "$@"
	export LD_LIBRARY_PATH=$T/cuda
}

fake_nvml() {
	mkdir -p "$T/cuda"
	fake nvml "$T/cuda/libnvidia-ml.so.1" "$@"
	export LD_LIBRARY_PATH=$T/cuda
}

vk_manifest() {
	printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.3.0"}}\n' "$1"
}

# Registers a fake Vulkan driver where the loader looks, in place of the system's. $as names its file.
fake_vk() {
	local name=${as:-libvulkan-fake.so}
	fake vk "$T/lib/$name" "$@"
	only_vulkan_in "$T/vulkan"
	vk_manifest "$T/lib/$name" >"$T/vulkan/$name.json"
}

only_vulkan_in() {
	[ -d "$1" ] || { mkdir "$1" && add_mount --ro-bind "$1" /usr/share/vulkan/icd.d; }
}

fake_both() {
	fake_egl "$@"
	fake_cl "$@"
}

use_egl() {
	export __EGL_VENDOR_LIBRARY_FILENAMES=${__EGL_VENDOR_LIBRARY_FILENAMES:+$__EGL_VENDOR_LIBRARY_FILENAMES:}$1
}

use_pocl() {
	cp /etc/OpenCL/vendors/pocl.icd "$T/icd/"
	export OCL_ICD_VENDORS=$T/icd
}

# Prints the script lines of N GPUs.
gpus() {
	local i
	for ((i = 1; i <= $1; i++)); do
		echo "gpu name=GPU$i uuid=$i pci=$i"
	done
}

# pci_card BUS VENDOR DRIVER [RENDER-NODE]: a GPU that sysfs shows. Sets $card to its directory.
# $domain, $class and $device_id change the rest.
pci_card() {
	needs_sandbox
	card=$T/pci/devices/$(printf '%04x:%02x:00.0' "${domain:-0}" "$1")
	mkdir -p "$card/drm/${4:-}"
	echo "${class:-0x030000}" >"$card/class"
	echo "$2" >"$card/vendor"
	echo "${device_id:-0x0000}" >"$card/device"
	echo "DRIVER=$3" >"$card/uevent"
}

# A node that opens: a pseudo-terminal's stands in.
node() {
	add_mount --symlink /dev/pts/ptmx "$1"
}

nvidia_module() {
	needs_sandbox
	mkdir -p "$T/driver/nvidia"
	echo "NVRM version: NVIDIA UNIX x86_64 Kernel Module  $1  Thu Jan  1 00:00:00 UTC 2026" >"$T/driver/nvidia/version"
}

# nvidia_card N: what NVIDIA's kernel module shows of the fake GPU with uuid=N pci=N; no nodes.
nvidia_card() {
	local folder
	folder=$T/driver/nvidia/gpus/$(printf '0000:%02x:00.0' "$1")
	pci_card "$1" 0x10de nvidia
	nvidia_module 580.10.01
	mkdir -p "$folder"
	printf 'Model: \t Fake H100\nGPU UUID: \t GPU-%02x111111-1111-1111-1111-111111111111\nDevice Minor: \t %d\n' "$1" $(($1 - 1)) >"$folder/information"
}

# nvidia_machine [N]: that many cards, with their nodes.
nvidia_machine() {
	local i
	for ((i = 1; i <= ${1:-1}; i++)); do
		nvidia_card "$i"
		node "/dev/nvidia$((i - 1))"
	done
	node /dev/nvidiactl
	node /dev/nvidia-uvm
}

# nvidia_drivers N LINE...: EGL, OpenCL and CUDA for those cards.
nvidia_drivers() {
	local i lines=()
	for ((i = 1; i <= $1; i++)); do
		lines+=("gpu name=GPU$i vendor=NVIDIA uuid=$i pci=$i cuda=$((i - 1))")
	done
	fake_both "${lines[@]}" "${@:2}"
	fake_cuda "${lines[@]}" "${@:2}"
}

# system_is ID [NAME]: the distribution that os-release names.
system_is() {
	printf 'ID=%s\nPRETTY_NAME="%s"\n' "$1" "${2:-$1}" >"$T/os-release"
	add_mount --ro-bind "$T/os-release" "$(realpath /etc/os-release)"
}

# library FILE [CC-OPTION]...: a shared library with the code in $code.
library() {
	echo "${code:-int nothing;}" | cc -shared -fPIC -o "$1" -x c - -x none -Wl,--no-as-needed "${@:2}"
}

# Takes the system's libraries that start with any of the names out of the machine.
hide_library() {
	local name others=()
	for name; do
		others+=(! -name "$name*")
	done
	mkdir -p "$T/system"
	find "$LIBDIR" -mindepth 1 -maxdepth 1 "${others[@]}" -printf "/mnt${LIBDIR#/usr}/%f\0" | xargs -0 ln -s -t "$T/system"
	add_mount --ro-bind /usr /mnt --ro-bind "$T/system" "$LIBDIR"
}

# Lays an empty file over one of the system's libraries.
empty_library() {
	touch "$T/empty"
	add_mount --ro-bind "$T/empty" "$(realpath "$LIBDIR/$1")"
}

gl_client() {
	inside "$@" wflinfo -p surfaceless_egl -a gl 2>&1 | grep -q llvmpipe
}

cl_client() {
	inside "$@" clinfo -l 2>&1 | grep -q 'Device #0'
}

vk_client() {
	inside "$@" vulkaninfo --summary 2>&1 | grep -q 'deviceName.*llvmpipe'
}

# Asserts that a real outside client fails alone, and works under egldoctor exec.
exec_cures_gl() {
	run gl_client env
	exits 1
	gl_client "$EGLDOCTOR" exec --
}

exec_cures_cl() {
	run cl_client env
	exits 1
	cl_client "$EGLDOCTOR" exec --require compute --
}

exec_cures_vk() {
	run vk_client env
	exits 1
	vk_client "$EGLDOCTOR" exec --require vulkan --
}

# Edits a saved report with jq, for facts that no sandbox can arrange, and diagnoses it again.
replay() {
	jq "$2" "$1" >"$T/edited.json"
	doctor show "$T/edited.json"
}

# Prints the processes that carry this test's mark in their environment.
survivors() {
	grep -lsz "^MARK=$T\$" /proc/[0-9]*/environ || true
}
