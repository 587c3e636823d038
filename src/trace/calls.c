/* This file is compiled into the module too, and so uses no C library. */
#include "trace/calls.h"

#include <EGL/egl.h>

#define GLX_USE_GL 1
#define GLX_RGBA 4
#define GLX_DOUBLEBUFFER 5
#define GLX_STEREO 6

/* clang-format off */
#define CALL(api, name, returns, role, ...) \
	{#name, CALLS_##api, RETURNS_##returns, ROLE_##role, {__VA_ARGS__}}
#define P(kind, name) {PARAMETER_##kind, #name}
#define H(name) P(HANDLE, name)
#define ERRCODE P(OUT_CODE, errcode_ret)
#define NOTIFY P(IGNORED, pfn_notify), P(IGNORED, user_data)
#define CL_TEXTURE H(context), P(MEMORY_FLAGS, flags), P(ENUM, target), P(INT, miplevel), P(INT, texture), ERRCODE
#define CUDA_DEVICES P(OUT_COUNT, pCudaDeviceCount), P(OUT_OTHER, pCudaDevices), P(INT, cudaDeviceCount), P(INT, deviceList)
#define GLX_CONFIGS H(dpy), P(INT, screen), P(LIST, attrib_list), P(OUT_COUNT, nelements)
#define GLX_CONTEXT H(dpy), H(config), P(ENUM, render_type), H(share_list), P(INT, direct)

/* Parameters have the names that the specifications give them. None is wider than a register. */
const struct call trace_calls[] = {
	CALL(EGL, eglGetDisplay, HANDLE, PLAIN, H(display_id)),
	CALL(EGL, eglGetPlatformDisplay, HANDLE, PLAIN, P(ENUM, platform), H(native_display), P(WIDE_LIST, attrib_list)),
	CALL(EGL, eglGetPlatformDisplayEXT, HANDLE, PLAIN, P(ENUM, platform), H(native_display), P(LIST, attrib_list)),
	CALL(EGL, eglQueryDevicesEXT, BOOL, PLAIN, P(LENGTH, max_devices), P(OUT_HANDLES, devices), P(OUT_COUNT, num_devices)),
	CALL(EGL, eglInitialize, BOOL, PLAIN, H(dpy)),
	CALL(EGL, eglTerminate, BOOL, PLAIN, H(dpy)),
	CALL(EGL, eglBindAPI, BOOL, BIND_API, P(ENUM, api)),
	CALL(EGL, eglChooseConfig, BOOL, PLAIN, H(dpy), P(LIST, attrib_list), P(OUT_OTHER, configs), P(INT, config_size), P(OUT_COUNT, num_config)),
	CALL(EGL, eglCreateContext, HANDLE, GL_CONTEXT, H(dpy), H(config), H(share_context), P(LIST, attrib_list)),
	CALL(EGL, eglCreatePbufferSurface, HANDLE, PLAIN, H(dpy), H(config), P(LIST, attrib_list)),
	CALL(EGL, eglCreateWindowSurface, HANDLE, PLAIN, H(dpy), H(config), H(win), P(LIST, attrib_list)),
	CALL(EGL, eglCreatePlatformWindowSurface, HANDLE, PLAIN, H(dpy), H(config), H(native_window), P(WIDE_LIST, attrib_list)),
	CALL(EGL, eglCreatePlatformWindowSurfaceEXT, HANDLE, PLAIN, H(dpy), H(config), H(native_window), P(LIST, attrib_list)),
	CALL(EGL, eglCreatePixmapSurface, HANDLE, PLAIN, H(dpy), H(config), H(pixmap), P(LIST, attrib_list)),
	CALL(EGL, eglMakeCurrent, BOOL, MAKE_CURRENT, H(dpy), H(draw), H(read), P(CONTEXT, ctx)),
	CALL(EGL, eglGetError, CODE, EGL_ERROR, {PARAMETER_ABSENT, NULL}),
	CALL(EGL, eglGetProcAddress, HANDLE, FINDER, P(TEXT, procname)),

	CALL(OPENCL, clGetPlatformIDs, CODE, PLAIN, P(LENGTH, num_entries), P(OUT_HANDLES, platforms), P(OUT_COUNT, num_platforms)),
	CALL(OPENCL, clGetDeviceIDs, CODE, CL_DEVICES, H(platform), P(DEVICE_TYPE, device_type), P(LENGTH, num_entries), P(OUT_HANDLES, devices), P(OUT_COUNT, num_devices)),
	CALL(OPENCL, clCreateContext, HANDLE, CL_CONTEXT, P(WIDE_LIST, properties), P(LENGTH, num_devices), P(HANDLES, devices), NOTIFY, ERRCODE),
	CALL(OPENCL, clCreateContextFromType, HANDLE, CL_CONTEXT, P(WIDE_LIST, properties), P(DEVICE_TYPE, device_type), NOTIFY, ERRCODE),
	CALL(OPENCL, clGetGLContextInfoKHR, CODE, PLAIN, P(WIDE_LIST, properties), P(ENUM, param_name), P(INT, param_value_size), P(OUT_OTHER, param_value)),
	CALL(OPENCL, clCreateCommandQueue, HANDLE, PLAIN, H(context), H(device), P(QUEUE_FLAGS, properties), ERRCODE),
	CALL(OPENCL, clCreateCommandQueueWithProperties, HANDLE, PLAIN, H(context), H(device), P(WIDE_LIST, properties), ERRCODE),
	CALL(OPENCL, clBuildProgram, CODE, CL_BUILD, H(program), P(LENGTH, num_devices), P(HANDLES, device_list), P(TEXT, options)),
	CALL(OPENCL, clCreateFromGLBuffer, HANDLE, PLAIN, H(context), P(MEMORY_FLAGS, flags), P(INT, bufobj), ERRCODE),
	CALL(OPENCL, clCreateFromGLTexture, HANDLE, PLAIN, CL_TEXTURE),
	CALL(OPENCL, clCreateFromGLTexture2D, HANDLE, PLAIN, CL_TEXTURE),
	CALL(OPENCL, clCreateFromGLTexture3D, HANDLE, PLAIN, CL_TEXTURE),
	CALL(OPENCL, clCreateFromGLRenderbuffer, HANDLE, PLAIN, H(context), P(MEMORY_FLAGS, flags), P(INT, renderbuffer), ERRCODE),
	CALL(OPENCL, clGetExtensionFunctionAddress, HANDLE, FINDER, P(TEXT, funcname)),
	CALL(OPENCL, clGetExtensionFunctionAddressForPlatform, HANDLE, FINDER, H(platform), P(TEXT, funcname)),

	CALL(VULKAN, vkCreateInstance, CODE, PLAIN, P(INSTANCE_INFO, pCreateInfo), P(IGNORED, pAllocator), P(OUT_HANDLE, pInstance)),
	CALL(VULKAN, vkEnumeratePhysicalDevices, CODE, PLAIN, H(instance), P(OUT_COUNT, pPhysicalDeviceCount), P(OUT_OTHER, pPhysicalDevices)),
	CALL(VULKAN, vkCreateDevice, CODE, VK_DEVICE, H(physicalDevice), P(DEVICE_INFO, pCreateInfo), P(IGNORED, pAllocator), P(OUT_HANDLE, pDevice)),
	CALL(VULKAN, vkGetInstanceProcAddr, HANDLE, FINDER, H(instance), P(TEXT, pName)),

	CALL(CUDA, cuInit, CODE, PLAIN, P(INT, Flags)),
	CALL(CUDA, cuGraphicsGLRegisterBuffer, CODE, PLAIN, P(OUT_HANDLE, pCudaResource), P(INT, buffer), P(INT, Flags)),
	CALL(CUDA, cuGraphicsGLRegisterImage, CODE, PLAIN, P(OUT_HANDLE, pCudaResource), P(INT, image), P(ENUM, target), P(INT, Flags)),
	CALL(CUDA, cuGLGetDevices, CODE, PLAIN, CUDA_DEVICES),
	CALL(CUDA, cuGLGetDevices_v2, CODE, PLAIN, CUDA_DEVICES),
	CALL(CUDA, cuGetProcAddress, CODE, FINDER, P(TEXT, symbol), P(OUT_HANDLE, pfn)),
	CALL(CUDA, cuGetProcAddress_v2, CODE, FINDER, P(TEXT, symbol), P(OUT_HANDLE, pfn)),

	CALL(X11, XOpenDisplay, HANDLE, PLAIN, P(TEXT, display_name)),
	CALL(XCB, xcb_connect, HANDLE, PLAIN, P(TEXT, display_name)),
	CALL(WAYLAND, wl_display_connect, HANDLE, PLAIN, P(TEXT, display_name)),

	CALL(GLX, glXChooseFBConfig, MATCHES, PLAIN, GLX_CONFIGS),
	CALL(GLX, glXChooseFBConfigSGIX, MATCHES, PLAIN, GLX_CONFIGS),
	CALL(GLX, glXChooseVisual, HANDLE, PLAIN, H(dpy), P(INT, screen), P(VISUAL_LIST, attrib_list)),
	CALL(GLX, glXCreateContext, HANDLE, GL_CONTEXT, H(dpy), H(visual), H(share_list), P(INT, direct)),
	CALL(GLX, glXCreateNewContext, HANDLE, GL_CONTEXT, GLX_CONTEXT),
	CALL(GLX, glXCreateContextWithConfigSGIX, HANDLE, GL_CONTEXT, GLX_CONTEXT),
	CALL(GLX, glXCreateContextAttribsARB, HANDLE, GL_CONTEXT, H(dpy), H(config), H(share_context), P(INT, direct), P(LIST, attrib_list)),
	CALL(GLX, glXMakeCurrent, BOOL, MAKE_CURRENT, H(dpy), H(drawable), P(CONTEXT, ctx)),
	CALL(GLX, glXMakeContextCurrent, BOOL, MAKE_CURRENT, H(dpy), H(draw), H(read), P(CONTEXT, ctx)),
	CALL(GLX, glXMakeCurrentReadSGI, BOOL, MAKE_CURRENT, H(dpy), H(draw), H(read), P(CONTEXT, ctx)),
	CALL(GLX, glXGetProcAddress, HANDLE, FINDER, P(TEXT, procName)),
	CALL(GLX, glXGetProcAddressARB, HANDLE, FINDER, P(TEXT, procName)),

	CALL(OSMESA, OSMesaCreateContext, HANDLE, GL_CONTEXT, P(ENUM, format), H(sharelist)),
	CALL(OSMESA, OSMesaCreateContextExt, HANDLE, GL_CONTEXT, P(ENUM, format), P(INT, depthBits), P(INT, stencilBits), P(INT, accumBits), H(sharelist)),
	CALL(OSMESA, OSMesaCreateContextAttribs, HANDLE, GL_CONTEXT, P(LIST, attribList), H(sharelist)),
	CALL(OSMESA, OSMesaMakeCurrent, BYTE, MAKE_CURRENT, P(CONTEXT, ctx), H(buffer), P(ENUM, type), P(INT, width), P(INT, height)),
	CALL(OSMESA, OSMesaGetProcAddress, HANDLE, FINDER, P(TEXT, funcName)),
};
/* clang-format on */

const size_t trace_call_count = sizeof(trace_calls) / sizeof(trace_calls[0]);

int calls_parameter(const struct call *call, enum parameter_kind kind)
{
	for (int i = 0; i < CALL_MAX_PARAMETERS; i++) {
		if (call->parameters[i].kind == kind) {
			return i;
		}
	}
	return -1;
}

uint64_t calls_list_end(const struct call *call)
{
	return call->api == CALLS_EGL ? EGL_NONE : 0;
}

size_t calls_list_stride(enum parameter_kind list, uint64_t key)
{
	if (list != PARAMETER_VISUAL_LIST) {
		return 2;
	}
	if (key == GLX_USE_GL || key == GLX_RGBA || key == GLX_DOUBLEBUFFER || key == GLX_STEREO) {
		return 1;
	}
	return 2;
}
