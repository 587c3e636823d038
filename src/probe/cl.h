/* The OpenCL loader, opened at run time. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include "probe/call.h"

/* clang-format off */
#define CL_CORE(F) \
	F(clBuildProgram) F(clCreateBuffer) F(clCreateCommandQueue) F(clCreateContext) \
	F(clCreateKernel) F(clCreateProgramWithSource) F(clEnqueueCopyBufferToImage) \
	F(clEnqueueCopyImageToBuffer) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
	F(clEnqueueWriteBuffer) F(clFinish) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clGetPlatformIDs) \
	F(clGetPlatformInfo) F(clGetProgramBuildInfo) F(clSetKernelArg)
/* Old loaders lack these. */
#define CL_LATER(F) \
	F(clCreateBufferWithProperties) F(clCreateFromGLBuffer) F(clCreateFromGLTexture) \
	F(clCreateImageWithProperties) F(clEnqueueAcquireGLObjects) F(clEnqueueReleaseGLObjects) \
	F(clGetExtensionFunctionAddressForPlatform) F(clEnqueueCopyBufferRect)
#define CL_EXTENSIONS(F) \
	F(clCreateFromEGLImageKHR) F(clEnqueueAcquireEGLObjectsKHR) F(clEnqueueReleaseEGLObjectsKHR) \
	F(clEnqueueAcquireExternalMemObjectsKHR) F(clEnqueueReleaseExternalMemObjectsKHR)
/* clang-format on */

/* Vendor queries that not every release of the headers has. */
#define DEVICE_PCI_BUS_ID_NV 0x4008
#define DEVICE_PCI_SLOT_ID_NV 0x4009
#define DEVICE_PCI_DOMAIN_ID_NV 0x400A
#define DEVICE_TOPOLOGY_AMD 0x4037

struct cl {
	CL_CORE(FUNCTION_POINTER)
	CL_LATER(FUNCTION_POINTER)
	CL_EXTENSIONS(FUNCTION_POINTER)
	void *handle;
	bool listed;
	cl_platform_id platforms[MAX_DEVICES];
	cl_uint platform_count;
	cl_int error; /* of the last CL_MAKE */
};

extern struct cl cl;

#define CL_DO(function, ...) \
	cl_end(cl_begin(#function, cl.function != NULL) ? cl.function(__VA_ARGS__) : 0)
/* For functions that return an object; their last argument, the error code, is supplied. */
#define CL_MAKE(function, ...) \
	cl_made(cl_begin(#function, cl.function != NULL) ? cl.function(__VA_ARGS__, &cl.error) \
							 : NULL)
bool cl_begin(const char *name, bool exists);
bool cl_end(cl_int error);
void *cl_made(void *object);

#define CL_FIND(platform, function) cl_find(platform, (void *)&cl.function, #function)
bool cl_find(cl_platform_id platform, void *pointer, const char *name);

bool cl_load(void);
/* Loads the drivers and lists their platforms. */
bool cl_list(void);
cl_uint cl_list_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES]);

/* A device, or a platform where `device` is NULL. */
struct cl_target {
	cl_platform_id platform;
	cl_device_id device;
	unsigned salt; /* the task's */
};

/* The task's platform and device. Fails the task if they are not there. */
struct cl_target cl_target(const struct task *task);

struct cl_value {
	cl_int error;
	size_t size;
	const void *bytes; /* followed by a zero byte */
};

/* A property of any size. A failure is the caller's to judge. */
struct cl_value cl_query(struct cl_target target, cl_uint name);
const char *cl_text(struct cl_target target, cl_uint name);
/* A property of 4 or 8 bytes, or 0. */
uint64_t cl_number(struct cl_target target, cl_uint name);
