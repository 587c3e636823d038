#include "libcuda.h"

/* CUmemAllocationProp. */
struct allocation {
	int type, handle_types, location_type, location_id;
	void *win32_metadata;
	uint64_t flags;
};

enum {
	PINNED = 1,
	POSIX_FD = 1,
	ON_DEVICE = 1
};

int cuMemGetAllocationGranularity(size_t *size, const struct allocation *kind, int option);
int cuMemCreate(uint64_t *handle, size_t size, const struct allocation *kind, uint64_t flags);
int cuMemExportToShareableHandle(void *fd, uint64_t handle, int type, uint64_t flags);

static int open_exporter(void)
{
	return find_cuda_device();
}

/* The size must be a multiple of the granularity. */
static struct exported export_memory(size_t size)
{
	const struct allocation kind = {PINNED, POSIX_FD, ON_DEVICE, cuda_device, NULL, 0};
	size_t grain = 1;
	uint64_t handle = 0;
	CUDA(cuMemGetAllocationGranularity, &grain, &kind, 0);
	struct exported memory = {(size + grain - 1) / grain * grain, -1, -1};
	CUDA(cuMemCreate, &handle, memory.size, &kind, 0);
	CUDA(cuMemExportToShareableHandle, &memory.for_gl, handle, POSIX_FD, 0);
	CUDA(cuMemExportToShareableHandle, &memory.for_cl, handle, POSIX_FD, 0);
	return memory;
}

/* Only GL knows how it pads a tiled image, so leave it room. */
static struct exported export_image(void)
{
	return export_memory((size_t)2 * BYTES);
}

static struct exported export_buffer(void)
{
	return export_memory(BYTES);
}
