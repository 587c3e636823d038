# GLX under a real X server, and the real OSMesa.
load helpers

@test "GLX draws under Xvfb, and a full probe tries it only where DISPLAY is set" {
	user=(xvfb-run -a)
	doctor --require glx
	exits 0
	expect '.glx_devices[0].contexts[0] | .drew and (.renderer | contains("llvmpipe"))'
	fake_both "gpu uuid=1"
	doctor
	caps glx=pass
	user=()
	doctor
	caps glx=skipped
}

@test "with no X server, or one without GLX, glxinfo fails and the cause is named" {
	for setting in "env" "env DISPLAY=:77"; do
		read -ra user <<<"$setting"
		run inside glxinfo -B
		exits 255
		doctor --require glx
		first no-x-server DISPLAY
		advises xvfb
	done
	user=(xvfb-run -a -s "-extension GLX")
	doctor --require glx
	first no-x-server "does not offer GLX"
}

@test "OSMesa draws, and a variable that breaks it is found" {
	doctor --require osmesa
	exits 0
	GALLIUM_DRIVER=nonsense doctor --require osmesa
	first driver-crash GALLIUM_DRIVER
	verified
}

@test "a missing OSMesa is no fault until it is required" {
	hide_library libOSMesa
	fake_both "gpu uuid=1"
	doctor --strict
	exits 0
	caps osmesa=skipped
	doctor --require osmesa
	first loader-missing libOSMesa
	advises libosmesa6
}

@test "a missing GL library is a warning, which --strict fails on" {
	hide_library libOpenGL
	run inside python3 -c 'import ctypes; ctypes.CDLL("libOpenGL.so.0")'
	exits 1
	doctor --require render
	exits 0
	first gl-library-missing libOpenGL.so.0
	advises libopengl0
	doctor --require render --strict
	exits 1
}

@test "an X server that does not answer is named, and not the driver" {
	Xvfb -displayfd 4 4>"$T/number" 3>&- 2>/dev/null &
	local server=$!
	until [ -s "$T/number" ]; do sleep 0.02; done
	kill -STOP "$server"
	DISPLAY=:$(cat "$T/number") doctor --require glx --timeout 1
	kill "$server"
	kill -CONT "$server"
	first no-x-server "does not answer"
}

@test "a connection that the X server drops, as it does while it resets, is no fault" {
	# The first connect is given a socket whose other end has closed.
	code='#include <sys/socket.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		int connect(int fd, const struct sockaddr *to, socklen_t size) {
			static int calls;
			int ends[2];
			if (calls++ || socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return syscall(SYS_connect, fd, to, size);
			shutdown(ends[1], SHUT_WR);
			return dup2(ends[0], fd) < 0;
		}' library "$T/lib/libdrop.so"
	user=(xvfb-run -a env "LD_PRELOAD=$T/lib/libdrop.so")
	run inside glxinfo -B
	says "unable to open display"
	doctor --require glx
	exits 0
}
