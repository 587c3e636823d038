#include "report/codes.h"

#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <vulkan/vulkan_core.h>

#include "util/memory.h"

/* clang-format off */
#define EGL(name, meaning) {CODES_EGL, name, #name, meaning}
#define GL(name, meaning) {CODES_GL, name, #name, meaning}
#define CL(name, meaning) {CODES_CL, name, #name, meaning}
#define VK(name, meaning) {CODES_VULKAN, name, #name, meaning}

const struct code codes[] = {
	EGL(EGL_SUCCESS, "No error. A call can still fail with it: eglGetDisplay may find no display, and eglChooseConfig may match nothing, as it does on a headless display unless EGL_SURFACE_TYPE asks for EGL_PBUFFER_BIT."),
	EGL(EGL_NOT_INITIALIZED, "The display could not be initialised. Usual causes: the default display looks for a window system; a library that the driver loads late is missing or shadowed; the device's node may not be opened; GALLIUM_DRIVER names no driver."),
	EGL(EGL_BAD_ACCESS, "From eglMakeCurrent: the context is current in another thread. From eglInitialize: the GPU offers no graphics, as in MIG mode, or is not open to this process."),
	EGL(EGL_BAD_ALLOC, "The driver ran out of something. NVIDIA also says this when it may not open its device nodes, when its kernel module is absent or of another version, and when DISPLAY names a server that it cannot use."),
	EGL(EGL_BAD_ATTRIBUTE, "An attribute or its value is unknown to this driver."),
	EGL(EGL_BAD_CONFIG, "The config is not one of this display's. Check that eglChooseConfig matched at least one."),
	EGL(EGL_BAD_CONTEXT, "The context is not valid. Check what eglCreateContext returned; a context does not survive fork."),
	EGL(EGL_BAD_CURRENT_SURFACE, "The thread's current surface no longer exists."),
	EGL(EGL_BAD_DISPLAY, "The display is not valid. Most often eglGetDisplay had returned EGL_NO_DISPLAY, because no driver loaded."),
	EGL(EGL_BAD_MATCH, "From eglCreateContext: the version or profile is not offered, or eglBindAPI(EGL_OPENGL_API) was not called first. From eglMakeCurrent: the context needs a surface."),
	EGL(EGL_BAD_NATIVE_PIXMAP, "The native pixmap is not valid."),
	EGL(EGL_BAD_NATIVE_WINDOW, "The native window is not valid. A headless display has none: use a pbuffer or no surface."),
	EGL(EGL_BAD_PARAMETER, "From eglGetDisplay or eglGetPlatformDisplay this rarely means a bad argument: glvnd returns it when it has loaded no driver. From eglBindAPI: no loaded driver offers the API."),
	EGL(EGL_BAD_SURFACE, "The surface is not valid, or none was given to a driver that lacks EGL_KHR_surfaceless_context."),
	EGL(EGL_CONTEXT_LOST, "The GPU was reset or lost power. The kernel log says why."),
	EGL(EGL_BAD_DEVICE_EXT, "The device handle is not valid, or its driver could not be started to answer the query."),

	GL(GL_INVALID_ENUM, "An enum argument is not accepted by this version or API."),
	GL(GL_INVALID_VALUE, "A numeric argument is out of range."),
	GL(GL_INVALID_OPERATION, "The call is not allowed in the current state."),
	GL(GL_OUT_OF_MEMORY, "The GPU is out of memory, or could not import the memory that it was given."),
	GL(GL_INVALID_FRAMEBUFFER_OPERATION, "The framebuffer is incomplete. A surfaceless context has no default one: bind your own."),
	GL(GL_CONTEXT_LOST, "The GPU was reset. The kernel log says why."),

	CL(CL_SUCCESS, "No error. From clCreateContext it does not prove GL sharing: PoCL accepts the GL properties and ignores them."),
	CL(CL_DEVICE_NOT_FOUND, "The platform has no such device. Rusticl has none until RUSTICL_ENABLE names a driver, and PoCL has none if it cannot create its cache. An idle platform may also be listed before the one you want."),
	CL(CL_DEVICE_NOT_AVAILABLE, "The device cannot be used now, for example because another process holds it in exclusive mode."),
	CL(CL_COMPILER_NOT_AVAILABLE, "The driver has no compiler, or could not load it."),
	CL(CL_MEM_OBJECT_ALLOCATION_FAILURE, "The device has too little free memory."),
	CL(CL_OUT_OF_RESOURCES, "The device ran out of something. Drivers also use it for a kernel that faulted and for a GL object that they cannot import."),
	CL(CL_OUT_OF_HOST_MEMORY, "The driver could not allocate memory or address space: check ulimit -v. Rusticl also says it when the GL driver lacks Mesa's interop interface."),
	CL(CL_PROFILING_INFO_NOT_AVAILABLE, "The queue does not profile, or the command has not finished."),
	CL(CL_MEM_COPY_OVERLAP, "The source and destination overlap."),
	CL(CL_IMAGE_FORMAT_MISMATCH, "The two images differ in format."),
	CL(CL_IMAGE_FORMAT_NOT_SUPPORTED, "The device does not offer this image format."),
	CL(CL_BUILD_PROGRAM_FAILURE, "The kernel did not compile. If the build log is empty or a trivial kernel fails too, the driver's compiler is missing: libnvidia-nvvm for NVIDIA, the files under share/pocl for PoCL."),
	CL(CL_MAP_FAILURE, "The object could not be mapped into host memory."),
	CL(CL_MISALIGNED_SUB_BUFFER_OFFSET, "The offset is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN."),
	CL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "A command that this one waits for has failed."),
	CL(CL_COMPILE_PROGRAM_FAILURE, "The program did not compile; see its build log."),
	CL(CL_LINKER_NOT_AVAILABLE, "The driver has no linker."),
	CL(CL_LINK_PROGRAM_FAILURE, "The program did not link; see its build log."),
	CL(CL_DEVICE_PARTITION_FAILED, "The device could not be partitioned that way."),
	CL(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "The program was not built with -cl-kernel-arg-info."),
	CL(CL_INVALID_VALUE, "An argument is not valid: often an unknown query, or a buffer too small for the answer's type."),
	CL(CL_INVALID_DEVICE_TYPE, "The device type is not valid."),
	CL(CL_INVALID_PLATFORM, "The platform is not valid. clGetGLContextInfoKHR needs CL_CONTEXT_PLATFORM among its properties."),
	CL(CL_INVALID_DEVICE, "The device is not valid, or belongs to another platform."),
	CL(CL_INVALID_CONTEXT, "The context is not valid. From clCreateFromGLBuffer or clCreateFromGLTexture: it is not tied to a GL context that this driver can use."),
	CL(CL_INVALID_QUEUE_PROPERTIES, "The device does not offer these queue properties."),
	CL(CL_INVALID_COMMAND_QUEUE, "The queue is not valid. NVIDIA also says it after a kernel has faulted."),
	CL(CL_INVALID_HOST_PTR, "The host pointer and the flags disagree."),
	CL(CL_INVALID_MEM_OBJECT, "The buffer or image is not valid."),
	CL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "The image format is not valid, or the GL texture's format has no OpenCL equivalent."),
	CL(CL_INVALID_IMAGE_SIZE, "The image is larger than the device allows."),
	CL(CL_INVALID_SAMPLER, "The sampler is not valid."),
	CL(CL_INVALID_BINARY, "The binary was not built for this device and driver."),
	CL(CL_INVALID_BUILD_OPTIONS, "The build options are not valid."),
	CL(CL_INVALID_PROGRAM, "The program is not valid."),
	CL(CL_INVALID_PROGRAM_EXECUTABLE, "The program has not been built for this device."),
	CL(CL_INVALID_KERNEL_NAME, "The program has no kernel of that name."),
	CL(CL_INVALID_KERNEL_DEFINITION, "The kernel's signature differs between devices."),
	CL(CL_INVALID_KERNEL, "The kernel is not valid."),
	CL(CL_INVALID_ARG_INDEX, "The kernel has no argument at that index."),
	CL(CL_INVALID_ARG_VALUE, "The argument's value is not valid."),
	CL(CL_INVALID_ARG_SIZE, "The argument's size does not match its type."),
	CL(CL_INVALID_KERNEL_ARGS, "A kernel argument has not been set."),
	CL(CL_INVALID_WORK_DIMENSION, "The number of dimensions is out of range."),
	CL(CL_INVALID_WORK_GROUP_SIZE, "The local size is too large, or does not divide the global size."),
	CL(CL_INVALID_WORK_ITEM_SIZE, "The local size is too large in one dimension."),
	CL(CL_INVALID_GLOBAL_OFFSET, "The global offset is out of range."),
	CL(CL_INVALID_EVENT_WAIT_LIST, "The wait list and its length disagree."),
	CL(CL_INVALID_EVENT, "The event is not valid."),
	CL(CL_INVALID_OPERATION, "From clCreateContext with CL_EGL_DISPLAY_KHR: the driver does not accept EGL contexts, the device cannot share with GL, GL is on another GPU, or two display properties were given. The code does not say which; a run of egldoctor does."),
	CL(CL_INVALID_GL_OBJECT, "The GL object does not exist, has no storage, or is an incomplete texture."),
	CL(CL_INVALID_BUFFER_SIZE, "The size is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE."),
	CL(CL_INVALID_MIP_LEVEL, "The texture has no such level, or the driver shares only level 0."),
	CL(CL_INVALID_GLOBAL_WORK_SIZE, "The global size is out of range."),
	CL(CL_INVALID_PROPERTY, "A property is unknown, repeated or badly valued. With CL_GL_CONTEXT_KHR it means that the driver has no GL sharing."),
	CL(CL_INVALID_IMAGE_DESCRIPTOR, "The image's description is not valid."),
	CL(CL_INVALID_COMPILER_OPTIONS, "The compiler options are not valid."),
	CL(CL_INVALID_LINKER_OPTIONS, "The linker options are not valid."),
	CL(CL_INVALID_DEVICE_PARTITION_COUNT, "The partition asks for more than the device has."),
	CL(CL_INVALID_PIPE_SIZE, "The pipe's size is out of range."),
	CL(CL_INVALID_DEVICE_QUEUE, "The device queue is not valid."),
	CL(CL_INVALID_SPEC_ID, "The specialisation constant does not exist."),
	CL(CL_MAX_SIZE_RESTRICTION_EXCEEDED, "An argument is larger than the kernel allows."),
	CL(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "The driver cannot use this GL context: it is on another GPU or driver, the display property is missing or of the wrong kind, or the driver cannot find EGL's symbols because libEGL was opened with RTLD_LOCAL."),
	CL(CL_PLATFORM_NOT_FOUND_KHR, "The loader kept no driver: there is no .icd file where it looks, the library or a dependency does not load, or the driver finds no device that it may open (/dev/nvidia-uvm, CUDA_VISIBLE_DEVICES, ulimit -v)."),
	CL(CL_EGL_RESOURCE_NOT_ACQUIRED_KHR, "The EGL image was used before clEnqueueAcquireEGLObjectsKHR."),
	CL(CL_INVALID_EGL_OBJECT_KHR, "The EGL image is not valid, or this driver cannot import it."),
	{CODES_CL, -9999, "", "No specification defines it. NVIDIA returns it from clCreateContext when it cannot use the GL context, and after a kernel has faulted."},

	{CODES_CUDA, 1, "CUDA_ERROR_INVALID_VALUE", "An argument is not valid."},
	{CODES_CUDA, 2, "CUDA_ERROR_OUT_OF_MEMORY", "Out of GPU memory, or of address space: check ulimit -v."},
	{CODES_CUDA, 100, "CUDA_ERROR_NO_DEVICE", "No GPU is visible: check CUDA_VISIBLE_DEVICES and the device nodes."},
	{CODES_CUDA, 219, "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT", "The current GL context is not on an NVIDIA GPU."},
	{CODES_CUDA, 304, "CUDA_ERROR_OPERATING_SYSTEM", "A system call failed, often on a device node."},
	{CODES_CUDA, 801, "CUDA_ERROR_NOT_SUPPORTED", "This GPU or driver does not offer the call."},
	{CODES_CUDA, 803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "libcuda and the kernel module differ in version."},
	{CODES_CUDA, 999, "CUDA_ERROR_UNKNOWN", "No reason given. Often /dev/nvidia-uvm cannot be opened."},

	VK(VK_ERROR_OUT_OF_DEVICE_MEMORY, "Out of GPU memory."),
	VK(VK_ERROR_INITIALIZATION_FAILED, "The driver could not start."),
	VK(VK_ERROR_EXTENSION_NOT_PRESENT, "The driver lacks an extension."),
	VK(VK_ERROR_INCOMPATIBLE_DRIVER, "The Vulkan loader found no driver."),
};
/* clang-format on */

const size_t code_count = COUNT(codes);

const char *code_name(enum code_family family, int number)
{
	for (size_t i = 0; i < code_count; i++) {
		if (codes[i].family == family && codes[i].number == number) {
			return codes[i].name;
		}
	}
	return "";
}
