# Faults of the kernel's side: a made-up sysfs, procfs and /dev, with fake drivers on them.
load helpers

nvidia_egl() {
	fake egl "$T/lib/libEGL_nvidia.so.${version:-580.10.01}" "set vendor=NVIDIA" "$@"
	manifest "$T/lib/libEGL_nvidia.so.${version:-580.10.01}" >"$T/nvidia.json"
	use_egl "$T/nvidia.json:$MESA_JSON"
}

@test "the graphics half of NVIDIA's driver is absent: the advice fits the setting" {
	nvidia_machine
	for setting in container=docker:NVIDIA_DRIVER_CAPABILITIES container=podman:CDI \
		APPTAINER_CONTAINER=x:--nv KUBERNETES_SERVICE_HOST=x:NVIDIA_DRIVER_CAPABILITIES; do
		user=(env "${setting%%:*}")
		doctor --require gpu
		first driver-not-installed libEGL_nvidia.so.0
		expect ".findings[0].fix | .outside and .commands == [] and (.text | contains(\"${setting#*:}\"))"
	done
	replay "$report" '.host.settings = "" | .host.system_ids = "ubuntu debian" | .host.uid = 1000'
	expect '.findings[0].fix.commands == []'
}

@test "exec never trades the GPU for software" {
	nvidia_machine
	run egldoctor exec -- touch ran
	exits 1
	says driver-not-installed
	[ ! -e ran ]
}

@test "NVIDIA's library and kernel module differ" {
	nvidia_machine
	version=580.10.02 nvidia_egl
	doctor --require gpu
	first nvidia-version-mismatch "580.10.02, but the kernel module is 580.10.01"
	errors 1
}

@test "NVIDIA's library without its kernel module" {
	add_mount --tmpfs /sys/module
	hide_library libEGL_mesa
	nvidia_egl
	export __EGL_VENDOR_LIBRARY_FILENAMES=$T/nvidia.json
	doctor --require render
	first no-kernel-driver libEGL_nvidia
}

@test "a GPU that no kernel driver is bound to fails on a host, and not in a container" {
	pci_card 1 0x10de ""
	doctor --require gpu
	first gpu-not-passed
	replay "$report" '.host.private_dev = false'
	first no-kernel-driver 0000:01:00.0
}

@test "a GPU that was not passed in fails nothing but gpu" {
	nvidia_card 1
	export container=docker
	doctor --require compute
	exits 0
	doctor --require gpu
	first gpu-not-passed /dev/nvidia0
}

@test "GPUs that are left out, and a management chip, fail nothing" {
	hide_library libvulkan
	nvidia_machine
	nvidia_card 2
	pci_card 3 0x1a03 ast
	fake_both "gpu uuid=1 pci=1"
	doctor
	exits 0
	expect '[.gpus[].given] == [true, false, false]'
}

@test "a driver that lists the job's forbidden GPUs, and crashes on them, fails nothing" {
	nvidia_machine
	nvidia_card 2
	fake_egl "gpu uuid=2" "gpu uuid=1" "on eglQueryDeviceStringEXT do=crash gpu=0" "on eglInitialize do=error gpu=0" "set default=1"
	doctor --require gpu
	exits 0
	has first-device-unusable warning
}

@test "a missing nvidia-uvm breaks OpenCL alone" {
	nvidia_card 1
	node /dev/nvidia0
	node /dev/nvidiactl
	fake_egl "gpu uuid=1"
	doctor
	caps gpu=pass compute=fail
	first node-missing /dev/nvidia-uvm
}

@test "a node that is denied, dead or blocked" {
	pci_card 1 0x8086 i915 renderD128
	install -m 000 /dev/null "$T/node"
	mounts=(--cap-drop ALL --bind "$T/node" /dev/dri/renderD128)
	doctor --require gpu
	first node-denied /dev/dri/renderD128
	replay "$report" '.host.nodes[0] += {mode: 432, gid: 109} | .host.settings = "container docker"'
	expect '.findings[0].fix.text | contains("--group-add 109")'
	replay "$report" '.host.nodes[0].error = 1'
	first node-blocked EPERM
	mounts=(--new-session --symlink /dev/tty /dev/dri/renderD128)
	doctor --require gpu
	first node-dead "No such device"
}

@test "CUDA_VISIBLE_DEVICES that hides every GPU is the cause, and is never changed" {
	fake_both "gpu uuid=1 cuda=0 vendor=NVIDIA"
	use_pocl
	export CUDA_VISIBLE_DEVICES=
	doctor --require interop
	caps gpu=pass interop=fail
	errors 1
	first gpu-hidden CUDA_VISIBLE_DEVICES
	expect '[.trials[].remedies[].env, .findings[].fix.env] | all(has("CUDA_VISIBLE_DEVICES") | not)'
}

@test "MIG mode" {
	nvidia_machine
	mkdir -p "$T/driver/nvidia/capabilities/gpu0/mig/gi1"
	nvidia_egl "gpu uuid=1" "on eglInitialize do=error code=0x3002"
	doctor --require gpu
	first mig-no-graphics
}

@test "WSL2 has no NVIDIA OpenCL, and its GPU needs a setting" {
	node /dev/dxg
	as=mesa fake_egl "gpu renderer=D3D12" "on eglInitialize do=error unless=GALLIUM_DRIVER"
	doctor --require gpu
	first setting-needed GALLIUM_DRIVER
	use_pocl
	doctor --require compute
	first driver-not-installed
	expect '.findings[0].fix.text | contains("WSL2")'
}

@test "Intel's runtime that a new kernel hides its GPU from" {
	pci_card 1 0x8086 i915 renderD128
	node /dev/dri/renderD128
	fake cl "$T/lib/libigdrcl.so" "gpu pci=1" "on clIcdGetPlatformIDsKHR do=error unless=OverrideGpuAddressSpace"
	export OCL_ICD_VENDORS=$T/lib/libigdrcl.so
	doctor --require compute
	first setting-needed NEOReadDebugKeys
	verified
}

@test "a kernel cache does not hide NVIDIA's missing compiler" {
	fake cl "$T/lib/libnvidia-opencl.so.580.10.01" "gpu uuid=1 cache=yes vendor=NVIDIA" "on clBuildProgram do=error code=-11 without=libnvidia-nvvm.so.4"
	export OCL_ICD_VENDORS=$T/lib/libnvidia-opencl.so.580.10.01
	doctor --require compute
	first dependency-missing libnvidia-nvvm.so.4
}

@test "a CDI specification that a driver update left behind" {
	nvidia_machine
	nvidia_egl "gpu uuid=1"
	mkdir "$T/cdi"
	echo "hostPath: /usr/lib/libcuda.so.550.54.14" >"$T/cdi/nvidia.yaml"
	add_mount --tmpfs /run --ro-bind "$T/cdi" /run/cdi
	doctor --require gpu
	exits 0
	has stale-cdi warning
}

@test "where only the kernel module shows a GPU, software is still no cure for it" {
	nvidia_module 580.10.01
	version=535.1.2 nvidia_egl
	export __EGL_VENDOR_LIBRARY_FILENAMES=$T/nvidia.json
	doctor --require gpu
	first nvidia-version-mismatch
	errors 1
	expect '.findings[0].fix.verified | not'
}
