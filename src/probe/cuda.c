#include "probe/cuda.h"

#include <dlfcn.h>

#include "report/identity.h"

struct cuda cuda;

bool cuda_begin(const char *name, bool exists)
{
	return exists ? call_begin(name) : call_fail(name, "libcuda lacks it");
}

bool cuda_end(int error)
{
	return call_end(error == 0, CODES_CUDA, error);
}

static bool load(void)
{
	void *handle = call_open_optional("libcuda.so.1");
#define FIND(name, ...) call_store((void *)&cuda.name, dlsym(handle, #name));
	if (handle) {
		CUDA_FUNCTIONS(FIND)
	}
	return handle != NULL;
}

static struct cuda_device_list list(void)
{
	struct cuda_device_list devices = {0};
	int count = 0;
	CUDA_DO(cuInit, 0);
	bool quiet = call_quiet(true);
	CUDA_DO(cuDeviceGetCount, &count);
	for (int i = 0; i < count && i < MAX_DEVICES; i++) {
		int handle = 0;
		char name[MAX_NAME] = "";
		char pci[32] = "";
		uint8_t uuid[UUID_BYTES] = {0};
		CUDA_DO(cuDeviceGet, &handle, i);
		CUDA_DO(cuDeviceGetName, name, sizeof(name) - 1, handle);
		CUDA_DO(cuDeviceGetPCIBusId, pci, sizeof(pci) - 1, handle);
		if (cuda.cuDeviceGetUuid) {
			CUDA_DO(cuDeviceGetUuid, uuid, handle);
		}
		if (call_failed()) {
			break;
		}
		struct cuda_device *device = RECORD_NEW(cuda_device);
		*device =
			(struct cuda_device){i, text_copy(name), uuid_format(uuid), pci_parse(pci)};
		PUSH(devices, device);
	}
	call_quiet(quiet);
	return devices;
}

void task_cuda_list(const struct task *task, struct reply *reply)
{
	(void)task;
	call_stage(STAGE_CL_GL_MATCH);
	if (load()) {
		reply->cuda_devices = list();
	}
}

const char *cuda_find(const struct task *task, int *device)
{
	if (!load()) {
		return "libcuda.so.1 does not load";
	}
	FOR_EACH (found, list()) {
		if ((*task->uuid && text_is(found->uuid, task->uuid)) ||
		    (*task->pci && text_is(found->pci, task->pci))) {
			CUDA_DO(cuDeviceGet, device, found->ordinal);
			return "";
		}
	}
	return call_failed() ? step_describe(call_forgive()) : "this is not a CUDA device";
}
