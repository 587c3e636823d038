#include "probe/cl.h"

#include <dlfcn.h>

#include "api/api.h"

struct cl cl;

bool cl_begin(const char *name, bool exists)
{
	cl.error = CL_SUCCESS;
	return exists ? call_begin(name) : call_fail(name, "the OpenCL loader lacks it");
}

bool cl_end(cl_int error)
{
	return call_end(error == CL_SUCCESS, CODES_CL, error);
}

void *cl_made(void *object)
{
	if (!object && cl.error == CL_SUCCESS && !call_failed()) {
		call_note("it returned NULL and no error");
	}
	return call_end(object && cl.error == CL_SUCCESS, CODES_CL, cl.error) ? object : NULL;
}

bool cl_find(cl_platform_id platform, void *pointer, const char *name)
{
	void *address = NULL;
	if (cl_begin("clGetExtensionFunctionAddressForPlatform",
		     cl.clGetExtensionFunctionAddressForPlatform != NULL)) {
		address = cl.clGetExtensionFunctionAddressForPlatform(platform, name);
		call_ignore();
	}
	return call_bind(pointer, address, name);
}

bool cl_load(void)
{
	if (cl.handle) {
		return !call_failed();
	}
	call_stage(STAGE_CL_LOAD);
	void *handle = call_open(api_opencl.loader, RTLD_LAZY);
#define BIND(name) call_bind((void *)&cl.name, dlsym(handle, #name), #name);
#define FIND(name) call_store((void *)&cl.name, dlsym(handle, #name));
	if (handle) {
		CL_CORE(BIND)
		CL_LATER(FIND)
	}
	cl.handle = call_failed() ? NULL : handle;
	return !call_failed();
}

bool cl_list(void)
{
	if (cl.listed || !cl_load()) {
		return !call_failed();
	}
	/* The loader loads every driver in this call. */
	call_stage(STAGE_CL_LOAD);
	cl_uint count = 0;
	if (CL_DO(clGetPlatformIDs, MAX_DEVICES, cl.platforms, &count) && count > MAX_DEVICES) {
		call_fail("clGetPlatformIDs", "it claims more than %d platforms", MAX_DEVICES);
	}
	cl.listed = !call_failed();
	cl.platform_count = cl.listed ? count : 0;
	return cl.listed;
}

static cl_int get_info(struct cl_target target, cl_uint name, size_t size, void *bytes,
		       size_t *needed)
{
	return target.device ? cl.clGetDeviceInfo(target.device, name, size, bytes, needed)
			     : cl.clGetPlatformInfo(target.platform, name, size, bytes, needed);
}

struct cl_value cl_query(struct cl_target target, cl_uint name)
{
	struct cl_value value = {.error = CL_INVALID_VALUE, .bytes = ""};
	size_t size = 0;
	if (call_begin(target.device ? "clGetDeviceInfo" : "clGetPlatformInfo")) {
		value.error = get_info(target, name, 0, NULL, &size);
	}
	if (value.error == CL_SUCCESS && size > MAX_LIST) {
		value.error = CL_OUT_OF_HOST_MEMORY;
	}
	if (value.error == CL_SUCCESS && size) {
		void *bytes = memory_new(size + 1);
		value.error = get_info(target, name, size, bytes, NULL);
		if (value.error == CL_SUCCESS) {
			value = (struct cl_value){CL_SUCCESS, size, bytes};
		}
	}
	call_ignore();
	return value;
}

const char *cl_text(struct cl_target target, cl_uint name)
{
	bool is_list = name == CL_DEVICE_EXTENSIONS || name == CL_PLATFORM_EXTENSIONS;
	return text_trim(text_cut(cl_query(target, name).bytes, is_list ? MAX_LIST : MAX_NAME));
}

uint64_t cl_number(struct cl_target target, cl_uint name)
{
	struct cl_value value = cl_query(target, name);
	if (value.size == sizeof(uint64_t)) {
		return *(const uint64_t *)value.bytes;
	}
	return value.size == sizeof(uint32_t) ? *(const uint32_t *)value.bytes : 0;
}

static cl_platform_id find_platform(const struct task *task)
{
	/* What else is loaded in a process can change which drivers load, and so their order. */
	for (cl_uint i = 0; i < cl.platform_count; i++) {
		struct cl_target target = {
			.platform =
				cl.platforms[((cl_uint)task->platform + i) % cl.platform_count]};
		if (!*task->platform_name ||
		    text_is(cl_text(target, CL_PLATFORM_NAME), task->platform_name)) {
			return target.platform;
		}
	}
	call_forgive();
	call_stage(STAGE_CL_LOAD);
	if (*task->path) {
		call_open(task->path, RTLD_LAZY);
	}
	call_fail("clGetPlatformIDs", "the platform is not listed in this process");
	return NULL;
}

cl_uint cl_list_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES])
{
	cl_uint count = 0;
	call_stage(STAGE_CL_DEVICES);
	if (CL_DO(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count) &&
	    count > MAX_DEVICES) {
		call_fail("clGetDeviceIDs", "it claims more than %d devices", MAX_DEVICES);
	}
	return call_failed() ? 0 : count;
}

struct cl_target cl_target(const struct task *task)
{
	struct cl_target target = {.salt = (unsigned)task->salt};
	if (call_failed()) {
		return target;
	}
	bool quiet = call_quiet(true);
	if (cl_list() || cl.handle) {
		call_stage(STAGE_CL_DEVICES);
		target.platform = find_platform(task);
	}
	cl_device_id devices[MAX_DEVICES] = {0};
	if (task->device >= 0 &&
	    (cl_uint)task->device < cl_list_devices(target.platform, devices)) {
		target.device = devices[task->device];
	}
	if (task->device >= 0 && !target.device) {
		call_fail("clGetDeviceIDs", "the device is not listed in this process");
	}
	call_quiet(quiet);
	return target;
}
