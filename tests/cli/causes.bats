# Faults in files and variables, on the real loaders and, wherever they can show them, real drivers.
# shellcheck disable=SC2016 # jq's variables
load helpers

# Copies a loader with other directories built in, as conda's, Nix's and HPC stacks' have.
private_loader() {
	mkdir -p "$T/prefix/lib"
	sed 's|/glvnd/egl_vendor\.d|/condx/egl_vendor.d|g; s|/etc/OpenCL/vendors|/opt/OpenCL/vendors|g' "$LIBDIR/$1" >"$T/prefix/lib/$1"
}

old_libstdcxx() {
	mkdir -p "$T/prefix/lib"
	echo 'GLIBCXX_3.4 { };' >"$T/versions"
	library "$T/prefix/lib/libstdc++.so.6" -Wl,-soname,libstdc++.so.6,--version-script="$T/versions" -lc
}

@test "a variable that hides the EGL drivers" {
	for setting in __EGL_VENDOR_LIBRARY_DIRS="$T/lib" __EGL_VENDOR_LIBRARY_FILENAMES=; do
		export "${setting?}"
		doctor --require render
		exits 1
		first bad-variable "${setting%%=*}"
		expect --arg name "${setting%%=*}" '.findings[0].fix | .verified and .env == {($name): null}'
		errors 1
		exec_cures_gl
		unset "${setting%%=*}"
	done
}

@test "a variable that hides the OpenCL drivers" {
	export OCL_ICD_VENDORS=$T/lib
	doctor --require compute
	first bad-variable OCL_ICD_VENDORS
	exec_cures_cl
}

@test "the harmful variable is picked from among harmless ones" {
	export GALLIUM_DRIVER=nonsense MESA_DEBUG=1 LIBGL_DEBUG=verbose LD_LIBRARY_PATH=$T/lib
	doctor --require render
	first bad-variable GALLIUM_DRIVER
	expect '.findings[0].fix.env == {"GALLIUM_DRIVER": null}'
	exec_cures_gl
}

@test "two variables that hide each other are both found, and no third is blamed" {
	export __EGL_VENDOR_LIBRARY_DIRS=$T/lib __EGL_VENDOR_LIBRARY_FILENAMES='' MESA_DEBUG=1
	doctor --require render
	expect '[.findings[] | select(.severity == "error") | .subject] | sort == ["__EGL_VENDOR_LIBRARY_DIRS", "__EGL_VENDOR_LIBRARY_FILENAMES"]'
	exec_cures_gl
}

@test "one fault behind another: each is reported, and the fix has both" {
	export GALLIUM_DRIVER=nonsense
	add_mount --tmpfs /usr/share/glvnd/egl_vendor.d
	doctor --require render
	expect '[.findings[] | select(.severity == "error") | .id] == ["driver-unregistered", "bad-variable"]'
	expect '.findings[0].fix | .verified and (.env | has("GALLIUM_DRIVER") and has("__EGL_VENDOR_LIBRARY_FILENAMES"))'
	exec_cures_gl
}

@test "a loader with its own directories" {
	private_loader libEGL.so.1
	add_mount --ro-bind "$T/prefix/lib/libEGL.so.1" "$(realpath "$LIBDIR/libEGL.so.1")"
	doctor --require render
	first loader-search-path /condx/egl_vendor.d
	exec_cures_gl
	private_loader libOpenCL.so.1
	export LD_LIBRARY_PATH=$T/prefix/lib
	doctor --require compute
	first loader-search-path "$T/prefix/lib/libOpenCL.so.1"
	exec_cures_cl
}

@test "an EGL driver that no manifest names, with commands that can be pasted" {
	add_mount --tmpfs /usr/share/glvnd/egl_vendor.d
	doctor --require render
	first driver-unregistered libEGL_mesa.so.0
	verified
	gl_client sh -ec "$(jq -r '.findings[0].fix.commands[]' "$report")"'
		"$@"' -
	exec_cures_gl
}

@test "an OpenCL driver that no .icd names" {
	add_mount --tmpfs /etc/OpenCL/vendors
	export OCL_ICD_FILENAMES=libpocl.so.2
	doctor --require compute
	first driver-unregistered libpocl
	first driver-unregistered "ocl-icd, which ignores it"
	exec_cures_cl
}

@test "an unregistered GPU driver of an unknown vendor is found, though software works" {
	hide_library libvulkan
	pci_card 1 0x1002 amdgpu renderD128
	node /dev/dri/renderD128
	fake egl "$T/lib/libacme-gl.so.3" "gpu uuid=1 node=/dev/dri/renderD128"
	fake cl "$T/lib/libacme-compute.so.3" "gpu uuid=1 pci=1"
	export LD_LIBRARY_PATH=$T/lib
	doctor
	caps render=pass gpu=fail compute=fail
	expect '[.findings[] | select(.severity == "error") | [.id, .fix.verified]] == [["driver-unregistered", true], ["driver-unregistered", true]]'
	egldoctor exec --require interop -- "$EGLDOCTOR" --require interop
	run egldoctor exec --require compute -- clinfo -l
	says "Fake GPU" "Portable Computing Language"
}

@test "a driver in the working directory, or where others can write, is never loaded" {
	add_mount --tmpfs /usr/share/glvnd/egl_vendor.d
	empty_library libEGL_mesa.so.0
	mkdir -m 777 "$T/open"
	for place in "$T/cwd" "$T/open"; do
		fake egl "$place/libEGL_planted.so.0" "gpu uuid=1" "set log=$T/loaded"
		export LD_LIBRARY_PATH=$place
		doctor --require render
		first driver-unregistered libEGL_planted
		expect '.findings[0] | (.fix.verified | not) and any(.evidence[]; contains("not tried"))'
		[ ! -e "$T/loaded" ]
	done
}

@test "each flaw of a JSON manifest is named exactly, and mended" {
	good=$(manifest libEGL_mesa.so.0)
	use_egl "$T/vendor.json"
	while IFS='|' read -r flaw content; do
		printf '%b' "$content" >"$T/vendor.json"
		doctor --require render
		first manifest-invalid "$flaw"
		errors 1
		verified
	done <<-END
		byte order mark|\\xef\\xbb\\xbf$good
		not valid JSON|// a comment\\n$good
		not valid JSON|${good%\}},}
		file_format_version|${good/1.0.0/2.0.0}
		names no library|{"file_format_version": "1.0.0"}
		is empty|
	END
	iconv -t UTF-16 <<<"$good" >"$T/vendor.json"
	doctor --require render
	first manifest-invalid UTF-16
	exec_cures_gl
}

@test "a JSON manifest that glvnd accepts is not called flawed" {
	use_egl "$T/vendor.json"
	printf '\r\n{"File_Format_Version": "1", "ICD": {"library_path": "libEGL_mesa.so.0", "library_path": "x"}}\r\njunk' >"$T/vendor.json"
	doctor --require render
	exits 0
	expect '.egl.drivers[0] | .flaw == "none" and .library.has_entry'
}

@test "each flaw of an .icd file is named exactly, and mended" {
	name=$(cat /etc/OpenCL/vendors/pocl.icd)
	export OCL_ICD_VENDORS=$T/icd
	while IFS='|' read -r flaw content; do
		printf '%b' "$content" >"$T/icd/pocl.icd"
		doctor --require compute
		first manifest-invalid "$flaw"
		verified
	done <<-END
		byte order mark|\\xef\\xbb\\xbf$name\\n
		white space|$name \\n
		comment|# PoCL\\n$name\\n
		CRLF|$name\\r\\n
	END
	exec_cures_cl
	printf '%s\n\nmore\n' "$name" >"$T/icd/pocl.icd"
	doctor --require compute
	expect '.ok and .findings == []'
}

@test "a dropped driver beside a working one is only a warning" {
	manifest libEGL_gone.so.0 >"$T/gone.json"
	use_egl "$T/gone.json:$MESA_JSON"
	doctor --require render
	exits 0
	has library-missing warning
}

@test "look-alikes that all give 0 devices are told apart" {
	use_egl "$T/vendor.json"
	manifest "$T/lib/libEGL_x.so" >"$T/vendor.json"
	doctor --require render
	first library-missing libEGL_x.so

	touch "$T/lib/libEGL_x.so"
	doctor --require render
	first library-invalid "libEGL_x.so is empty"

	library "$T/lib/libEGL_x.so"
	doctor --require render
	first library-invalid "lacks the entry point"

	printf '\x2b\0' | dd of="$T/lib/libEGL_x.so" bs=1 seek=18 conv=notrunc status=none
	doctor --require render
	first library-invalid "another architecture"

	printf '\1' | dd of="$T/lib/libEGL_x.so" bs=1 seek=4 conv=notrunc status=none
	doctor --require render
	first library-invalid "32-bit"

	library "$T/libneeded.so.7" -Wl,-soname,libneeded.so.7
	library "$T/lib/libEGL_x.so" "$T/libneeded.so.7"
	rm "$T/libneeded.so.7"
	doctor --require render
	first dependency-missing libneeded.so.7
}

@test "an empty file in place of a real driver, its dependency or the loader" {
	for name in libEGL_mesa.so.0:library-invalid libgbm.so.1:library-invalid libEGL.so.1:loader-broken; do
		mounts=()
		empty_library "${name%:*}"
		doctor --require render
		first "${name#*:}" "${name%%.*}"
		errors 1
	done
}

@test "a library that Mesa loads late is missing" {
	[ -e "$LIBDIR/dri/swrast_dri.so" ] && [ ! -L "$LIBDIR/dri/swrast_dri.so" ] || skip "this Mesa loads no DRI driver"
	add_mount --tmpfs "$LIBDIR/dri"
	doctor --require render
	first dependency-missing swrast_dri.so
	mounts=()
	export LIBGL_DRIVERS_PATH=$T/lib
	doctor --require render
	expect '.findings[0] | (.summary | contains("LIBGL_DRIVERS_PATH")) and .fix.verified'
	exec_cures_gl
}

@test "a library that an unknown driver loads late is named as a guess, and found off the path" {
	fake_egl "gpu uuid=1" "on eglInitialize do=error without=libacme-core.so.1"
	doctor --require gpu
	first dependency-missing "probably because it asks for libacme-core.so.1"
	library "$T/lib/libacme-core.so.1"
	doctor --require gpu
	expect --arg lib "$T/lib" '.findings[0] | .id == "dependency-missing" and .fix.verified and .fix.env == {"LD_LIBRARY_PATH": $lib}'
}

@test "a registered driver that is off the library path" {
	mkdir -p "$T/opt/acme/lib"
	add_mount --ro-bind "$T/opt" /opt
	fake cl "$T/opt/acme/lib/libacme.so.1" "gpu uuid=1"
	echo libacme.so.1 >"$T/icd/acme.icd"
	add_mount --ro-bind "$T/icd" /etc/OpenCL/vendors
	doctor --require compute
	first library-missing /opt/acme/lib
	exec_cures_cl
}

@test "an old libstdc++ on the library path" {
	old_libstdcxx
	export LD_LIBRARY_PATH=$T/lib:$T/prefix/lib
	doctor --require render,compute
	first library-too-old "$T/prefix/lib/libstdc++.so.6"
	errors 1
	expect --arg lib "$T/lib" '.findings[0].fix | .verified and .env == {"LD_LIBRARY_PATH": $lib}'
	exec_cures_gl
}

@test "a preloaded library that breaks the driver" {
	needs_plain_build "must be loaded first"
	code="int poison;" library "$T/lib/libpoison.so"
	fake_egl "gpu uuid=1" "on eglCreateContext do=error with=poison"
	user=(env LD_PRELOAD="libm.so.6:$T/lib/libpoison.so")
	doctor --require gpu
	first library-shadowed libpoison.so
	expect '.findings[0].fix.env == {"LD_PRELOAD": "libm.so.6"}'
}

@test "a libEGL that is not glvnd's" {
	code=$(printf 'void *egl%s(void) { return 0; }\n' BindAPI ChooseConfig CreateContext CreatePbufferSurface GetConfigAttrib GetConfigs \
		GetDisplay GetError GetProcAddress Initialize MakeCurrent QueryString) library "$T/lib/libEGL.so.1"
	export LD_LIBRARY_PATH=$T/lib
	doctor --require render
	first loader-not-glvnd "$T/lib/libEGL.so.1"
	exec_cures_gl
}

@test "in a conda environment the verdict is that of its programs, and they get a fix" {
	export CONDA_PREFIX=$T/prefix
	mkdir -p "$T/prefix/lib"
	cp "$LIBDIR/libstdc++.so.6" "$T/prefix/lib/"
	doctor --require render
	exits 0
	expect '.host.conda_libraries != [] and all(.findings[]; .id != "conda-env-breaks")'
	old_libstdcxx
	doctor --require render
	exits 1
	first library-too-old GLIBCXX
	expect '.findings[0].fix | .verified and .env.LD_PRELOAD'
	has conda-env-breaks warning
	rm "$T/prefix/lib/libstdc++.so.6"
	private_loader libEGL.so.1
	doctor --require render
	has conda-env-breaks warning
	gl_client "$EGLDOCTOR" exec -- env LD_LIBRARY_PATH="$T/prefix/lib"
}

@test "a GL library from another installation than libEGL" {
	code="void *glGetString(void) { return 0; }" library "$T/lib/libGL.so.1"
	export LD_LIBRARY_PATH=$T/lib
	doctor
	has gl-dispatch-mismatch warning
}

@test "drivers that need a setting" {
	add_mount --ro-bind "$T/icd" /etc/OpenCL/vendors
	hide_library libpocl
	cp /etc/OpenCL/vendors/rusticl.icd "$T/icd/"
	doctor --require compute
	first setting-needed RUSTICL_ENABLE
	exec_cures_cl
}

@test "PoCL that cannot create its cache" {
	export POCL_CACHE_DIR=/proc/nowhere
	doctor --require compute
	first bad-variable POCL_CACHE_DIR
	unset POCL_CACHE_DIR
	export HOME=/proc/nowhere TMPDIR=$T
	doctor --require compute
	first setting-needed POCL_CACHE_DIR
	exec_cures_cl
}

@test "PoCL without its compiler's files" {
	add_mount --tmpfs /usr/share/pocl
	doctor --require compute
	first cl-build-failed clBuildProgram
}

@test "the default display fails, and is steered" {
	export DISPLAY=:77
	doctor --require render
	exits 0
	expect '.findings[] | select(.id == "default-display-fails") | .fix.verified and .fix.env == {"EGL_PLATFORM": "surfaceless"}'
	fake_egl "gpu uuid=1" "on eglGetDisplay do=error if=DISPLAY"
	doctor --require gpu
	first default-display-fails
	expect '.findings[0].fix.env == {"DISPLAY": null}'
}

@test "the default display lands on software although a GPU works" {
	export EGL_PLATFORM=surfaceless
	use_egl "$MESA_JSON"
	fake_egl "gpu uuid=1"
	doctor --require gpu
	exits 0
	first default-display-software
	verified
}

@test "libEGL.so is missing: nothing, unless the driver needs it" {
	hide_library libEGL.so
	ln -s "/mnt${LIBDIR#/usr}/libEGL.so.1" "$T/system/"
	fake_both "gpu uuid=1"
	doctor --strict
	exits 0
	fake_both "gpu uuid=1 finds-egl=unversioned"
	doctor
	first unversioned-library-missing
	verified
}

@test "an address space limit: verified if it can be raised, and a guess if not" {
	needs_plain_build "reserve terabytes of address space"
	user=(prlimit --as=100000000:unlimited)
	doctor --require render
	expect '.findings[0] | (.summary | contains("ulimit -v")) and .fix.verified and .fix.commands == ["ulimit -v unlimited"]'
	exec_cures_gl
	user=(--cap-drop ALL prlimit --as=100000000)
	doctor --require render
	first address-space-limit probably
}

@test "an OpenCL driver whose own C++ runtime loses to the one that GL has loaded" {
	mkdir -p "$T/vendor/lib/icd"
	for release in 1:lib 2:vendor/lib; do
		echo "CXX_${release%:*} { runtime; };" >"$T/versions"
		code="int runtime;" library "$T/${release#*:}/libruntime.so.6" -Wl,-soname,libruntime.so.6,--version-script="$T/versions" -lc
	done
	fake_egl "gpu uuid=1" "on load do=nothing without=$T/lib/libruntime.so.6"
	fake_cl "gpu uuid=1"
	code="extern int runtime; int *use = &runtime;" library "$T/vendor/lib/icd/libacme.so" "$T/vendor/lib/libruntime.so.6" -Wl,-rpath,"$T/vendor/lib" \
		-D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 "$ROOT"/tests/fake/{cl,cl-objects,script}.c
	echo "gpu uuid=1" >"$T/vendor/lib/icd/libacme.so.script"
	export OCL_ICD_VENDORS=$T/vendor/lib/icd/libacme.so
	doctor
	caps gpu=pass compute=pass interop=fail
	first library-too-old "loaded after GL"
	expect '.findings[0].fix | .verified and (.env.LD_PRELOAD | endswith("vendor/lib/libruntime.so.6"))'
}

@test "a driver whose soname link was never made" {
	fake egl "$T/lib/libEGL_acme.so.535.1" "gpu uuid=1"
	manifest libEGL_acme.so.0 >"$T/acme.json"
	use_egl "$T/acme.json"
	export LD_LIBRARY_PATH=$T/lib
	doctor --require gpu
	first library-missing libEGL_acme.so.535.1
	verified
}

@test "a vendor directory that this user may not list" {
	mkdir -m 000 "$T/closed"
	add_mount --cap-drop ALL --bind "$T/closed" /usr/share/glvnd/egl_vendor.d
	doctor --require render
	first manifest-invalid "may not list"
	verified
}

@test "a dropped driver that has nothing to do with it is not blamed" {
	use_pocl
	echo libgone.so.1 >"$T/icd/gone.icd"
	add_mount --ro-bind "$T/icd" /etc/OpenCL/vendors
	unset OCL_ICD_VENDORS
	export POCL_DEVICES=nonsense
	doctor --require compute
	first bad-variable POCL_DEVICES
	errors 1
	has library-missing warning
}

@test "one variable that breaks both sides is one finding that blocks both" {
	fake_egl "gpu uuid=1" "on eglInitialize do=error if=MESA_DEBUG"
	fake_cl "gpu uuid=1" "on clBuildProgram do=crash if=MESA_DEBUG"
	MESA_DEBUG=1 doctor --require gpu,compute
	first driver-crash MESA_DEBUG
	errors 1
	expect '.findings[0] | .blocks == ["render", "gpu", "compute"] and .fix.verified'
}

@test "a driver that the linker's cache lacks needs ldconfig" {
	mkdir "$T/conf" "$T/vendors"
	fake egl "$T/lib/libEGL_fake.so.0" "$(gpus 1)"
	manifest libEGL_fake.so.0 >"$T/vendors/fake.json"
	echo "$T/lib" >"$T/conf/fake.conf"
	cp /etc/ld.so.conf.d/* "$T/conf/"
	add_mount --ro-bind "$T/conf" /etc/ld.so.conf.d --ro-bind "$T/vendors" "${MESA_JSON%/*}"
	doctor --require render
	first linker-cache-stale "$T/lib/libEGL_fake.so.0"
	verified
	expect '.findings[0].fix.lasting == ["ldconfig"]'
	inside /sbin/ldconfig -X -C "$T/cache"
	add_mount --ro-bind "$T/cache" /etc/ld.so.cache
	doctor --require render
	exits 0
}

@test "a driver in a lib64 that this linker does not search is not blamed on the cache" {
	[ ! -e /lib64/libc.so.6 ] || skip "this system's linker searches lib64"
	mkdir "$T/lib64"
	cp -a /usr/lib64/. "$T/lib64/"
	fake egl "$T/lib64/libEGL_fake.so.0" "$(gpus 1)"
	add_mount --ro-bind "$T/lib64" /usr/lib64
	manifest libEGL_fake.so.0 >"$T/fake.json"
	use_egl "$T/fake.json"
	doctor --require gpu
	first library-missing "where the dynamic linker does not look"
}

@test "a driver that crashes the loader is the first finding, whatever the others need" {
	code='__attribute__((constructor)) static void f(void) { *(volatile int *)0 = 0; }' library "$T/lib/libpocl.so.2"
	use_pocl
	add_mount --ro-bind "$T/lib/libpocl.so.2" "$(realpath "$LIBDIR/$(cat "$T/icd/pocl.icd")")"
	echo libRusticlOpenCL.so.1 >"$T/icd/rusticl.icd"
	echo libMesaOpenCL.so.1 >"$T/icd/mesa.icd"
	doctor --require compute
	first driver-crash libpocl
	expect '[.findings[] | select(.id == "driver-crash" or .id == "drivers-clash")] | length == 1'
}

@test "a file that an installed package has lost is installed again" {
	hide_library libglapi.so
	doctor --require render
	first dependency-missing libglapi
	advises "--reinstall libglapi-mesa"
}

@test "PoCL without a linker is told to install one" {
	use_pocl
	add_mount --ro-bind /dev/null "$(realpath "$(command -v ld)")"
	doctor --require compute
	first development-files-missing linker
	advises binutils
}

@test "PoCL's own cache folder is unusable, in a cache that is not" {
	use_pocl
	mkdir -p "$T/cache"
	unset POCL_CACHE_DIR
	touch "$T/cache/pocl"
	XDG_CACHE_HOME=$T/cache doctor --require compute
	first setting-needed pocl
	verified
}
