# devices, --device and info.
# shellcheck disable=SC2016 # jq's and inner shells' variables
load helpers

# Eight GPUs in another order in each API. The job has six, and GPU 5 is CUDA's first.
eight_gpus() {
	local i
	for i in 1 2 3 4 5 6 7 8; do
		nvidia_card "$i"
		node "/dev/nvidia$((i - 1))"
		mkdir "$T/pci/devices/0000:0$i:00.0/drm/renderD$((127 + i))"
		line[i]="gpu name=GPU$i uuid=$i pci=$i cuda=$((i * 3 % 8)) vendor=NVIDIA"
	done
	node /dev/nvidiactl
	node /dev/nvidia-uvm
	fake_egl "${line[3]}" "${line[1]}" "${line[8]}" "${line[6]}" "${line[2]}" "${line[7]}" "${line[5]}" "${line[4]}"
	fake_cl "${line[8]}" "${line[7]}" "${line[6]}" "${line[5]}" "${line[4]}" "${line[3]}" "${line[2]}" "${line[1]}"
	fake_cuda "${line[@]}"
	export CUDA_VISIBLE_DEVICES=7,0,6,4,5,2
}

@test "devices joins eight GPUs across the APIs, and marks the two that are hidden" {
	hide_library libvulkan
	eight_gpus
	doctor devices
	expect '[.devices[] | [.pci[5:7], .egl[0], .cuda, .opencl[0], .usable]] == [
		["01", "egl:1", null, null, false], ["02", "egl:4", 2, "cl:0.5", true], ["03", "egl:0", null, null, false],
		["04", "egl:7", 3, "cl:0.4", true], ["05", "egl:6", 0, "cl:0.3", true], ["06", "egl:3", 5, "cl:0.2", true],
		["07", "egl:5", 4, "cl:0.1", true], ["08", "egl:2", 1, "cl:0.0", true]]'
	run egldoctor devices
	says "hidden by CUDA_VISIBLE_DEVICES"
}

@test "every selector finds the right GPU, on every probing command" {
	eight_gpus
	for selector in egl:6 cuda:0 0000:05:00.0 05:00.0 00000000:05:00.0 GPU-05111111-1111-1111-1111-111111111111 \
		05111111-1111-1111-1111-111111111111 /dev/dri/renderD132 renderD132; do
		doctor devices --device "$selector"
		expect '[.devices[].pci] == ["0000:05:00.0"]'
		doctor --device "$selector"
		exits 0
		expect '[.attempts[] | [.egl, .device]] | unique == [[6, 3]]'
	done
	doctor info --device cuda:1
	expect '[.egl.devices[].gl.GL_RENDERER, .opencl.platforms[].devices[].CL_DEVICE_NAME] == ["GPU8", "GPU8"]'
	doctor routes --device cuda:2
	expect '[.routes[].egl] | unique == ["egl:4"]'
	doctor --require compute --device cuda:1
	expect '[.cl_devices[] | select(.status == "pass") | .name] == ["GPU8"]'
}

@test "CUDA_VISIBLE_DEVICES is honoured in its UUID form, and a dead GPU that it hides fails nothing" {
	eight_gpus
	export CUDA_VISIBLE_DEVICES=GPU-06111111-1111-1111-1111-111111111111,GPU-02111111
	echo "on eglInitialize do=error gpu=1" >>"$T/lib/libEGL_fake.so.0.script"
	doctor devices --device cuda:1
	expect '[.devices[].pci] == ["0000:02:00.0"]'
	doctor
	exits 0
	has default-display-other-gpu warning
	has egl-cuda-order note
}

@test "env and exec with --device set the EGL index" {
	eight_gpus
	run egldoctor env --device cuda:0
	says "export MUJOCO_EGL_DEVICE_ID=6" "export EGL_DEVICE_ID=6"
	run --separate-stderr egldoctor exec --device cuda:1 -- sh -c 'echo "$MUJOCO_EGL_DEVICE_ID $CUDA_VISIBLE_DEVICES"'
	[ "$output" = "2 7,0,6,4,5,2" ]
}

@test "an EGL index variable that is out of range, or on a GPU that is not allocated" {
	eight_gpus
	for value in 8:"out of range" 0:"not allocated"; do
		MUJOCO_EGL_DEVICE_ID=${value%%:*} doctor --require gpu
		expect --arg text "${value#*:}" '.findings[] | select(.id == "egl-index-wrong") | (.summary | contains($text)) and .fix.env.MUJOCO_EGL_DEVICE_ID == "6"'
	done
	EGL_DEVICE_ID=6 doctor --require gpu
	expect 'all(.findings[]; .id != "egl-index-wrong")'
}

@test "a selector that matches nothing lists what there is" {
	fake_both "$(gpus 2)"
	for command in check devices info env routes; do
		run --separate-stderr egldoctor "$command" --device egl:7
		exits 2
		[ -z "$output" ]
		says "no device matches 'egl:7'" GPU1 GPU2
	done
	doctor --device egl:1
	replay "$report" '.device = "cuda:3"'
	first device-not-found
}

@test "software devices are marked, and what cannot be joined stays apart" {
	hide_library libvulkan
	doctor devices
	expect '.devices | length == 2 and all(.software)'
	fake_both "gpu name=Twin"
	doctor devices
	expect '.devices | length == 2 and all(.remark | startswith("not joined"))'
}

@test "one crashing driver costs only its own rows" {
	hide_library libvulkan
	fake_both "gpu name=Good uuid=1"
	as=bad fake_egl "on load do=crash"
	as=bad fake_cl "gpu uuid=2" "on clGetDeviceIDs do=crash"
	doctor devices
	exits 0
	expect '[.devices[] | .name, .egl[], .opencl[]] == ["Good", "egl:0", "cl:0.0"] and any(.problems[]; contains("libEGL_bad"))'
	doctor info
	expect '[.egl.devices[].gl.GL_RENDERER, .opencl.platforms[].devices[].CL_DEVICE_NAME] == ["Good", "Good"]'
}

@test "info agrees with clinfo on PoCL and Rusticl, and with eglinfo on Mesa" {
	export RUSTICL_ENABLE=llvmpipe
	doctor info
	inside clinfo --raw >"$T/clinfo"
	inside eglinfo >"$T/eglinfo" 2>/dev/null || true
	run "$ROOT/tests/compare-info" "$report" "$T/clinfo" "$T/eglinfo"
	exits 0
	says "POCL/0:" "MESA/0:" "configs agree"
}

@test "info shows a failed query as its error, never as 0, and notes what surprises" {
	fake_egl "$(gpus 2)"
	fake_cl "gpu uuid=1 images=no"
	doctor info
	expect '.opencl.platforms[0].devices[0] | .CL_DEVICE_LOCAL_MEM_SIZE == {"error": "CL_INVALID_VALUE", "code": -30}
		and .CL_DEVICE_GLOBAL_MEM_SIZE == 85899345920 and (.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE.error | contains("4 bytes"))'
	run egldoctor info
	says "no image support" "largest allocation is 20.0 GiB" "fewer devices than there are GPUs" "<error: CL_INVALID_VALUE" "CONFIG  BITS"
}

@test "info --get and --has answer with their exit status" {
	fake_both "gpu uuid=1 sharing=none" "set platform-extensions=cl_khr_icd+cl_khr_gl_sharing"
	run egldoctor info --get CL_DEVICE_GLOBAL_MEM_SIZE
	[ "$status $output" = "0 85899345920" ]
	for answer in 1:--get=CL_DEVICE_LOCAL_MEM_SIZE 1:--get=CL_NONSENSE 0:--get=GL_VERSION 0:--has=cl_khr_device_uuid 1:--has=cl_khr_device \
		1:--has=cl_khr_gl_sharing 0:--has=cl_khr_icd 0:--has=GL_EXT_memory_object_fd 0:--has=EGL_KHR_surfaceless_context 0:--has=EGL_KHR_debug; do
		run egldoctor info "${answer#*:}"
		exits "${answer%%:*}"
	done
}
