egldoctor-routes(7)

# NAME

egldoctor-routes - ways to move a frame between GL and OpenCL

# DESCRIPTION

A route passes when two frames of random data, written by GL, reach a kernel and
come back to GL changed. Otherwise it fails, with its call and code, or is
unavailable, with the reason.

When *interop* fails, *egldoctor* stops at the first zero-copy route that passes
and offers it as the fix. *egldoctor routes* tries and times them all.
*egldoctor recipe* _ROUTE_ prints a program that checks its own result, and exits
0 if it is right and 1 if not.

# ROUTES

The first four count as *zero-copy*.

*gl-sharing*
	cl_khr_gl_sharing with an EGL context: the standard way, and what *interop*
	tests. Passed on real drivers: Mesa 26.1.6, with Rusticl on Zink on
	lavapipe, in a QEMU guest. It needs /dev/udmabuf there. The H100 refuses it.

*opaque-fd*
	The CUDA driver, or else Vulkan, allocates memory, and GL and OpenCL import it
	by file descriptor. No toolkit is needed. Buffers decide whether it passes,
	and *routes* also tries images. Passed on the H100 with both exporters, for
	buffers and images.

*dma-buf*
	EGL exports a texture, and OpenCL imports it as an image. Passed only on
	fakes.

*egl-image*
	cl_khr_egl_image: OpenCL wraps an EGL image. Passed only on fakes.

*glx*
	cl_khr_gl_sharing with a GLX context, where DISPLAY names a reachable server.
	It is not headless, but shows that a refusal is of EGL alone. Passed on the
	H100 under Xvfb, with \_\_GLX_VENDOR_LIBRARY_NAME=nvidia.

*cuda-gl*
	CUDA maps a GL buffer, for programs that can leave OpenCL. Passed on the H100.

*host-copy*
	Through mapped staging buffers: the fallback and the baseline. Passed on the
	H100, and on Mesa with PoCL.

# TWO TRAPS OF OPAQUE-FD

On NVIDIA 580.178.04, both lose data with no error. The recipe avoids them.

- A GL buffer that is shorter than CUDA's allocation can lose every write. Make
  it span the whole allocation.
- After glGetBufferSubData on the shared buffer, GL keeps a copy on the host and
  misses what OpenCL writes. Read through a second buffer.

# FRAME TIMES

Milliseconds for one frame on an H100 80GB HBM3 with driver 580.178.04, from one
run of *egldoctor routes* under Xvfb:

[[ *Route*
:] *1080p*
:] *4K*
:] *64 MiB*
:] *Against host-copy, 64 MiB*
|  opaque-fd, from CUDA
:  0.44
:  0.74
:  1.16
:  13.5x
|  opaque-fd, from Vulkan
:  0.44
:  0.74
:  1.18
:  13.2x
|  glx
:  0.64
:  0.96
:  1.39
:  11.2x
|  cuda-gl
:  0.45
:  0.77
:  1.18
:  13.2x
|  host-copy
:  2.32
:  7.89
:  15.57
:  1.0x

A frame has four bytes a pixel. GL overwrites all of it by a copy on the GPU, or
for an image by a clear. After glFinish it is handed over, a kernel changes every
word, and it is handed back, with clFinish and glFinish. The figure is the median
of 5 to 31 frames, as many as fit in 300 ms. Each route runs alone in a fresh
process, and its data is checked again at each size.

# SEE ALSO

*egldoctor*(1), *egldoctor-speed*(7)
