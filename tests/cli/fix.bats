# The script that `egldoctor fix` prints.
# shellcheck disable=SC2016 # sh's variables
load helpers

@test "a machine that passes needs nothing" {
	run --separate-stderr egldoctor fix --require render
	exits 0
	says "Nothing needs fixing"
	[ -z "$stderr" ]
}

@test "it looks past the missing loaders, and installs everything in one line" {
	hide_library libEGL libOpenGL libGL.so libGLES libOpenCL libpocl libRusticl libMesaOpenCL libvulkan
	mkdir "$T/none"
	add_mount --ro-bind "$T/none" /etc/OpenCL/vendors --ro-bind "$T/none" /usr/share/vulkan --ro-bind "$T/none" /usr/share/glvnd
	add_mount --tmpfs /mnt/lib/"${LIBDIR##*/}"/pocl
	run egldoctor fix --require render,compute,vulkan
	exits 0
	[ "$(grep -c 'apt-get install' <<<"$output")" = 1 ]
	says "apt-get update" " -y " libegl1 libegl-mesa0 libopengl0 libgl1 libgles2 ocl-icd-libopencl1 pocl-opencl-icd libvulkan1 mesa-vulkan-drivers
	sh -n <<<"$output"
}

@test "each distribution gets its own manager and names, and an unknown one gets the libraries' names" {
	local id expected
	while read -r id expected; do
		mounts=()
		system_is "$id"
		run egldoctor fix --assume-gpu amd --require gpu
		says "$expected"
	done <<-'END'
		ubuntu --no-remove libegl1 libopengl0
		rhel dnf install -y --refresh libglvnd-egl
		opensuse-leap zypper --non-interactive install libglvnd Mesa-libEGL1
		arch pacman -S --needed --noconfirm libglvnd mesa
		gentoo # Install glvnd (libEGL.so.1)
	END
	CONDA_PREFIX=$T run egldoctor fix --assume-gpu amd --require gpu
	says "install -y -c conda-forge libegl libopengl libgl libgles mesalib"
}

@test "a user who is not root gets sudo" {
	as_nobody
	run egldoctor fix --assume-gpu nvidia
	says "sudo apt-get update" "sudo sh -c 'mkdir -p /etc/OpenCL/vendors"
}

@test "the script registers a driver that has no manifest, and the machine then passes" {
	mkdir "$T/vendors"
	add_mount --bind "$T/vendors" "${MESA_JSON%/*}"
	run egldoctor --require render
	exits 1
	egldoctor fix --require render >script
	[ -z "$(ls "$T/vendors")" ]
	inside sh <script
	egldoctor --require render
	gl_client env
}

@test "what only the host can change is a comment, and is said on stderr" {
	nvidia_card 1
	add_mount --bind "$T/pci" /run --ro-bind /dev/null /run/.containerenv
	NVIDIA_VISIBLE_DEVICES=all run --separate-stderr egldoctor fix --require gpu
	exits 0
	[[ $stderr == *"not in the script"*"podman run"* ]]
	run grep -v '^#' <<<"$output"
	[ "$output" = "set -eu" ]
}

@test "a variable is left to exec in a script, and stays text in a Dockerfile" {
	local folder=$T/'a "$b'
	mkdir "$folder"
	fake egl "$folder/libEGL_fake.so.0" "$(gpus 1)"
	manifest libEGL_fake.so.0 >"$T/fake.json"
	use_egl "$T/fake.json"
	export LD_LIBRARY_PATH=$T/bad:$folder
	mkdir "$T/bad"
	touch "$T/bad/libEGL_fake.so.0"
	run egldoctor fix --require gpu
	says "# Start programs with egldoctor exec"
	run egldoctor fix --require gpu --format dockerfile
	says "ENV LD_LIBRARY_PATH=\"$T/a \\\"\\\$b"
	__EGL_VENDOR_LIBRARY_FILENAMES=$'/x\ntouch pwned' run --separate-stderr egldoctor fix --require render
	run grep -v '^#' <<<"$output"
	[ "$output" = "set -eu" ]
}

@test "the example Dockerfile holds what --assume-gpu nvidia prints" {
	system_is debian
	egldoctor fix --assume-gpu nvidia --format dockerfile 2>/dev/null | grep -v '^#' >lines
	grep -q 'libgl1' lines
	grep -q '^ENV NVIDIA_DRIVER_CAPABILITIES=.*graphics' lines
	run grep -vxFf "$ROOT/scripts/examples/Dockerfile" lines
	[ -z "$output" ]
}

@test "fix has its own formats" {
	run egldoctor fix --format json
	exits 2
	says "shell, dockerfile"
	run egldoctor fix --assume-gpu voodoo
	exits 2
	says "nvidia, amd, intel"
}
