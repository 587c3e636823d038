#include "probe/cl.h"

#include <dlfcn.h>
#include <string.h>

#include "probe/tasks.h"
#include "report/identity.h"
#include "util/file.h"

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

static bool load(void)
{
	if (cl.handle) {
		return !call_failed();
	}
	call_stage(STAGE_CL_LOAD);
	void *handle = call_open(api_loader(API_OPENCL), RTLD_LAZY);
	void *found = NULL;
#define BIND(name) call_bind((void *)&cl.name, dlsym(handle, #name), #name);
#define FIND(name) \
	found = dlsym(handle, #name); \
	memcpy((void *)&cl.name, (void *)&found, sizeof(found));
	if (handle) {
		CL_CORE(BIND)
		CL_LATER(FIND)
	}
	cl.handle = call_failed() ? NULL : handle;
	return !call_failed();
}

static bool list(void)
{
	if (cl.listed || !load()) {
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
			cl.platforms[((cl_uint)task->platform + i) % cl.platform_count], NULL};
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

static cl_uint list_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES])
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
	struct cl_target target = {0};
	if (call_failed()) {
		return target;
	}
	bool quiet = call_quiet(true);
	if (list() || cl.handle) {
		call_stage(STAGE_CL_DEVICES);
		target.platform = find_platform(task);
	}
	cl_device_id devices[MAX_DEVICES] = {0};
	if (task->device >= 0 && (cl_uint)task->device < list_devices(target.platform, devices)) {
		target.device = devices[task->device];
	}
	if (task->device >= 0 && !target.device) {
		call_fail("clGetDeviceIDs", "the device is not listed in this process");
	}
	call_quiet(quiet);
	return target;
}

void task_cl_load(const struct task *task, struct answer *answer)
{
	(void)task;
	load();
	answer->library = library_describe(api_loader(API_OPENCL), cl.handle);
}

void task_cl_list(const struct task *task, struct answer *answer)
{
	list();
	answer->count = (int)cl.platform_count;
	/* ocl-icd does this as it loads, but only with several platforms: a driver alone must too.
	 */
	for (cl_uint i = 0; task->thorough && i < cl.platform_count && call_begin("clGetDeviceIDs");
	     i++) {
		cl.clGetDeviceIDs(cl.platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &(cl_uint){0});
		call_ignore();
	}
}

/* Every ICD object starts with a pointer to a table whose second entry is clGetPlatformInfo. */
static const char *library_of(cl_platform_id platform)
{
	Dl_info info;
	void *const *table = *(void *const *const *)platform;
	return dladdr(table[1], &info) ? text_or(file_real_path(info.dli_fname), "") : "";
}

void task_cl_platform(const struct task *task, struct answer *answer)
{
	struct platform *platform = answer->platform = RECORD_NEW(platform);
	struct cl_target target = cl_target(task);
	if (!target.platform) {
		return;
	}
	platform->name = cl_text(target, CL_PLATFORM_NAME);
	platform->version = cl_text(target, CL_PLATFORM_VERSION);
	platform->extensions = cl_text(target, CL_PLATFORM_EXTENSIONS);
	if (text_has_word(platform->extensions, "cl_khr_icd")) {
		platform->library = library_of(target.platform);
	}
	call_checkpoint(answer);
	cl_device_id devices[MAX_DEVICES];
	platform->device_count = (int)list_devices(target.platform, devices);
}

static const char *pci_of(struct cl_target target, const char *extensions)
{
	if (text_has_word(extensions, "cl_khr_pci_bus_info")) {
		struct cl_value value = cl_query(target, CL_DEVICE_PCI_BUS_INFO_KHR);
		const cl_device_pci_bus_info_khr *pci = value.bytes;
		if (value.size == sizeof(*pci)) {
			return pci_format(pci->pci_domain, pci->pci_bus, pci->pci_device,
					  pci->pci_function);
		}
	}
	if (text_has_word(extensions, "cl_nv_device_attribute_query") &&
	    cl_query(target, DEVICE_PCI_BUS_ID_NV).size) {
		unsigned slot = (unsigned)cl_number(target, DEVICE_PCI_SLOT_ID_NV);
		return pci_format((unsigned)cl_number(target, DEVICE_PCI_DOMAIN_ID_NV),
				  (unsigned)cl_number(target, DEVICE_PCI_BUS_ID_NV), slot >> 3,
				  slot & 7);
	}
	if (text_has_word(extensions, "cl_amd_device_attribute_query")) {
		/* A type of 1 means PCIe; the last three bytes are the address, with no domain. */
		struct cl_value value = cl_query(target, DEVICE_TOPOLOGY_AMD);
		const uint8_t *bytes = value.bytes;
		if (value.size == 24 && *(const cl_uint *)value.bytes == 1) {
			return pci_format(0, bytes[21], bytes[22], bytes[23]);
		}
	}
	return "";
}

void task_cl_identify(const struct task *task, struct answer *answer)
{
	struct device *processor = answer->processor = RECORD_NEW(device);
	struct cl_target target = cl_target(task);
	/* Until it says otherwise, a device that dies here counts as a GPU and so must pass. */
	processor->gpu = true;
	processor->name = cl_text(target, CL_DEVICE_NAME);
	uint64_t type = cl_number(target, CL_DEVICE_TYPE);
	processor->gpu = !type || ((type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU));
	call_checkpoint(answer);
	processor->vendor = cl_text(target, CL_DEVICE_VENDOR);
	processor->vendor_id = (int)(cl_number(target, CL_DEVICE_VENDOR_ID) & 0xffffff);
	processor->version = cl_text(target, CL_DEVICE_VERSION);
	processor->driver_version = cl_text(target, CL_DRIVER_VERSION);
	processor->extensions = cl_text(target, CL_DEVICE_EXTENSIONS);
	if (text_has_word(processor->extensions, "cl_khr_device_uuid")) {
		struct cl_value uuid = cl_query(target, CL_DEVICE_UUID_KHR);
		processor->uuid = uuid.size == UUID_BYTES ? uuid_format(uuid.bytes) : "";
	}
	processor->pci = pci_of(target, processor->extensions);
}
