# The programs that `egldoctor recipe` prints, and the routes whose layout or access can vary.
# shellcheck disable=SC2016 # jq's variables
load helpers

IMPORTS="extensions=cl_khr_external_memory_opaque_fd+cl_khr_external_memory_dma_buf+cl_khr_egl_image"
DMA_BUF="sharing=refuse extensions=cl_khr_external_memory_dma_buf"
OPAQUE_FD="sharing=refuse extensions=cl_khr_external_memory_opaque_fd"
VARIANTS="other-api core-profile pbuffer no-config not-current"
RECIPES="gl-sharing gl-sharing:${VARIANTS// / gl-sharing:} opaque-fd opaque-fd:vulkan dma-buf egl-image glx cuda-gl host-copy"
WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"

# Builds each ROUTE or ROUTE:VARIANT once, in a folder of that name, with the line at its top.
setup_file() {
	local name
	for name in $RECIPES; do
		mkdir "$BATS_FILE_TMPDIR/$name"
		cd "$BATS_FILE_TMPDIR/$name" || return
		# shellcheck disable=SC2086 # a route and its variant
		"$EGLDOCTOR" recipe ${name/:/ } >"${name%:*}.c"
		sh -c "$(compile_line "$name") $WARNINGS"
	done
}

source_of() {
	echo "$BATS_FILE_TMPDIR/$1/${1%:*}.c"
}

compile_line() {
	sed -n '1s|^// ||p' "$(source_of "$1")"
}

# recipe NAME [ARGUMENT]: runs it, with `run`.
recipe() {
	run inside "$BATS_FILE_TMPDIR/$1/${1%:*}" "${@:2}"
}

passes() {
	recipe "$@"
	exits 0
	says "the data made the round trip"
}

# fails_with NAME TEXT...
fails_with() {
	recipe "$1"
	exits 1
	says FAILED "${@:2}"
}

# Asserts that the first finding's fix is verified, and is this recipe.
offers() {
	verified
	expect --arg command "egldoctor recipe ${1/:/ }" '.findings[0].fix.commands == [$command]'
}

attempt() {
	expect --arg route "$1" "[.attempts[] | select(.route == \$route)] | last | $2"
}

# machine [KEY=VALUE]...: one GPU with every route. $rule is a fault for all three drivers.
machine() {
	fake_egl "gpu uuid=1 $*" "${rule:-}"
	fake_cl "gpu uuid=1 $IMPORTS $*" "${rule:-}"
	fake_cuda "gpu uuid=1 cuda=0 $*" "${rule:-}"
}

use_lavapipe() {
	VK_ICD_FILENAMES=$(compgen -G "/usr/share/vulkan/icd.d/lvp_icd*.json") || skip "lavapipe is not installed"
	export VK_ICD_FILENAMES
}

@test "every recipe is also C++, names its packages, and starts with main" {
	for name in $RECIPES; do
		file=$(source_of "$name")
		# shellcheck disable=SC2086 # a list of options
		c++ -x c++ -fsyntax-only $WARNINGS "$file"
		grep -q '^ \* Debian: apt-get install .*-dev' "$file"
		grep -q '^ \* Fedora: dnf install .*-devel' "$file"
		[[ $(grep -m 1 -B 1 '^{' "$file") == "int main("* ]]
	done
}

@test "an unknown variant is a usage error that lists the known ones" {
	run "$EGLDOCTOR" recipe gl-sharing false-context
	exits 2
	says "'false-context'" "plain, ${VARIANTS// /, }"
	run "$EGLDOCTOR" recipe opaque-fd pbuffer
	exits 2
	says "there are: plain, vulkan"
	"$EGLDOCTOR" recipe dma-buf plain | cmp - "$(source_of dma-buf)"
}

@test "the recipes work wherever the probe makes a context, and with GLES alone" {
	for driver in api=gl api=gles surface=needed configs=none; do
		machine "$driver"
		for name in gl-sharing opaque-fd dma-buf egl-image cuda-gl host-copy; do
			passes "$name"
		done
	done
	fake_egl "gpu uuid=1" "on eglQueryDevicesEXT do=error"
	passes gl-sharing
}

@test "the recipes call only functions that GLES has" {
	[ -e "$LIBDIR/libGLESv2.so.2" ] || skip "libGLESv2 is not installed"
	nm -D --format=just-symbols --defined-only "$LIBDIR/libGLESv2.so.2" >offered
	for name in ${RECIPES/glx/}; do
		nm -D --format=just-symbols --undefined-only "$BATS_FILE_TMPDIR/$name/${name%:*}"
	done | grep '^gl[A-Z]' >called
	run grep -vxFf offered called
	exits 1
}

@test "where only a variant shares, the fix is that variant's recipe, and the plain one fails" {
	for pair in gles:other-api core:core-profile pbuffer:pbuffer no-config:no-config not-current:not-current; do
		fake_both "gpu uuid=1 only=${pair%:*}"
		doctor --require interop
		offers "gl-sharing:${pair#*:}"
		passes "gl-sharing:${pair#*:}"
		fails_with gl-sharing "clCreateContext gave OpenCL error -59"
	done
	for variant in pbuffer no-config not-current; do
		fake_both "gpu uuid=1 api=gles only=$variant"
		passes "gl-sharing:$variant"
	done
}

@test "a recipe takes the GPU that GL, OpenCL and CUDA all have" {
	fake_egl "gpu uuid=1" "gpu uuid=2" "gpu uuid=4"
	fake_cl "set $IMPORTS" "gpu uuid=3 loses=opaque-fd" "gpu uuid=2"
	fake_cuda "gpu uuid=3 cuda=0" "gpu uuid=2 cuda=1"
	passes opaque-fd
	passes gl-sharing
	passes cuda-gl
	fake_cuda "gpu uuid=3 cuda=0"
	fails_with opaque-fd "no CUDA device has the UUID"
}

@test "a recipe names the extension, library or device that is missing" {
	fake_both "gpu uuid=1 sharing=refuse-unlisted"
	fails_with gl-sharing "does not list cl_khr_gl_sharing" "clCreateContext gave OpenCL error -59"
	fails_with opaque-fd "OpenCL on Fake GPU lacks cl_khr_external_memory_opaque_fd"
	fails_with dma-buf "lacks cl_khr_external_memory_dma_buf"
	fails_with egl-image "lacks cl_khr_egl_image"
	fails_with glx "DISPLAY is not set"
	machine
	fake_egl "gpu uuid=1 old=yes extensions=EGL_KHR_surfaceless_context"
	fails_with opaque-fd "GL on EGL device 0 (Fake GPU) lacks GL_EXT_memory_object_fd"
	fails_with dma-buf "lacks EGL_MESA_image_dma_buf_export"
	fails_with gl-sharing:no-config "lacks EGL_KHR_no_config_context"
	fake_egl "gpu uuid=2 renderer=Other$(printf '\033')[31m"
	fails_with opaque-fd "(Other?[31m) and OpenCL on Fake GPU are different GPUs"
	fails_with cuda-gl "no CUDA device has the UUID"
	machine
	VK_ICD_FILENAMES=$T/none.json fails_with opaque-fd:vulkan "vkCreateInstance gave Vulkan error -9"
	: >"$T/cuda/libcuda.so.1"
	fails_with opaque-fd "libcuda.so.1" "does not load"
	rm "$T"/icd/*
	fails_with host-copy "no OpenCL driver loads" -1001
	fake_egl
	fails_with host-copy "eglQueryDevicesEXT lists no device"
}

@test "a recipe names the call that fails, with its code" {
	while read -r name call code text; do
		rule="on $call do=error code=$code" machine
		fails_with "$name" "$call gave $text"
	done <<-END
		host-copy eglInitialize 0x3001 EGL error 0x3001
		host-copy eglCreateContext 0x3009 EGL error 0x3009
		host-copy clBuildProgram -11 OpenCL error -11
		gl-sharing clEnqueueAcquireGLObjects -5 OpenCL error -5
		opaque-fd cuMemCreate 0 CUDA error 999
		opaque-fd glImportMemoryFdEXT 0 GL error 0x0502
		opaque-fd clCreateImageWithProperties -6 OpenCL error -6
		opaque-fd clEnqueueReleaseExternalMemObjectsKHR -5 OpenCL error -5
		dma-buf eglExportDMABUFImageMESA 0x3009 EGL error 0x3009
		egl-image clCreateFromEGLImageKHR -1093 OpenCL error -1093
	END
}

@test "opaque-fd draws a frame, and checks it on the way there and on the way back" {
	machine
	passes opaque-fd
	says "in an image"
	machine loses=opaque-fd
	fails_with opaque-fd "the data did not arrive in OpenCL"
	rule="on glDrawArrays do=null" machine
	fails_with opaque-fd "the data did not arrive in OpenCL"
	rule="on clEnqueueCopyBufferToImage do=null" machine
	fails_with opaque-fd "the data did not arrive from the kernel"
}

@test "opaque-fd shares a buffer where that is all that passed" {
	machine "$OPAQUE_FD" images=no
	doctor --require zero-copy
	offers opaque-fd
	passes opaque-fd
	says "in a buffer"
	rule="on clCreateImageWithProperties do=error" machine "$OPAQUE_FD"
	doctor --require zero-copy
	offers opaque-fd
	expect '.findings[0].fix.text | contains("images fail") and contains("argument '\''buffer'\''")'
	passes opaque-fd buffer
	machine loses=opaque-fd images=no
	fails_with opaque-fd "the data did not arrive"
}

@test "opaque-fd vulkan draws with real GL and GLES into real Vulkan's memory" {
	use_lavapipe
	fake_cl "gpu exporter=lavapipe $OPAQUE_FD"
	passes opaque-fd:vulkan
	says "in an image"
	MESA_GL_VERSION_OVERRIDE=2.1 passes opaque-fd:vulkan
	fake_cl "gpu exporter=lavapipe $OPAQUE_FD loses=opaque-fd"
	fails_with opaque-fd:vulkan "the data did not arrive"
}

@test "where Vulkan was the exporter, the fix is the Vulkan recipe" {
	use_lavapipe
	# llvmpipe and lavapipe have one UUID. The fake stands in for llvmpipe, which may not import buffers.
	doctor --require render
	uuid=$(jq -r '.egl_devices[0].contexts[0].uuid' "$report")
	fake_egl "gpu gl-uuid=${uuid//-/}"
	fake_cl "gpu $OPAQUE_FD"
	doctor --require zero-copy
	offers opaque-fd:vulkan
	passes opaque-fd:vulkan
	passes opaque-fd:vulkan buffer
	machine
	fails_with opaque-fd:vulkan "no Vulkan device has the UUID"
}

@test "host-copy passes on Mesa and PoCL, with GL and with GLES" {
	passes host-copy
	MESA_GL_VERSION_OVERRIDE=2.1 passes host-copy
}

@test "dma-buf passes under Intel's rules, with an offset and with padded rows" {
	for layout in "" offset=4096 padding=64 "offset=8192 padding=256"; do
		fake_egl "gpu uuid=1 $layout"
		fake_cl "gpu uuid=1 neo=yes sharing=refuse extensions=cl_khr_external_memory"
		doctor --require zero-copy
		offers dma-buf
		passes dma-buf
	done
	fake_cl "gpu uuid=1 $DMA_BUF loses=dma-buf"
	doctor --require zero-copy
	attempt dma-buf '.failure.call == "compare"'
	fails_with dma-buf "the data did not arrive"
}

@test "dma-buf is unavailable, with the reason, where OpenCL cannot be told the layout" {
	fake_cl "gpu uuid=1 $DMA_BUF"
	while read -r layout reason; do
		fake_egl "gpu uuid=1 $layout"
		doctor --require zero-copy
		exits 1
		attempt dma-buf "(.unavailable | contains(\"$reason\")) and .failure == null"
		fails_with dma-buf "$reason"
	done <<-END
		modifier=0x0100000000000002 a tiled layout (modifier 0x0100000000000002)
		modifier=0x00ffffffffffffff an unknown layout
		planes=2 2 planes
		fourcc=0x34325241 fourcc 0x34325241
		padding=2 pitch 258
	END
}

@test "where EGL cannot tell a dma-buf's layout, the data decides" {
	fake_cl "gpu uuid=1 $DMA_BUF"
	fake_egl "set lacks=eglExportDMABUFImageQueryMESA" "gpu uuid=1"
	doctor --require zero-copy
	offers dma-buf
	passes dma-buf
	fake_egl "set lacks=eglExportDMABUFImageQueryMESA" "gpu uuid=1 modifier=0x0100000000000002"
	doctor --require zero-copy
	attempt dma-buf '.failure.call == "compare"'
	fails_with dma-buf "the data did not arrive"
}

@test "egl-image proves one direction on a driver whose images are read-only, and says so" {
	for code in -30 -59; do
		machine api=gles sharing=refuse extensions=cl_khr_egl_image "read-only=$code"
		doctor --require zero-copy
		exits 0
		offers egl-image
		attempt egl-image '.status == "pass" and (.images | not) and (.caveat | contains("read-only"))'
		expect '.findings[0].fix.text | contains("only from GL to OpenCL")'
		recipe egl-image
		exits 0
		says "the data reached the kernel" read-only
	done
	machine sharing=refuse extensions=cl_khr_egl_image read-only=-30 loses=egl-image
	doctor --require zero-copy
	exits 1
	attempt egl-image '.failure.call == "compare" and .caveat == null'
	fails_with egl-image "the data did not arrive"
	rule="on clEnqueueNDRangeKernel do=null" machine read-only=-30
	fails_with egl-image "the data did not arrive from the kernel"
}
