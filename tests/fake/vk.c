/*
 * A fake Vulkan driver with one device: the real lavapipe, under the name and identity of the
 * script's GPU, and with the script's faults. So shaders really run.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

#include "fake.h"

#define GPU 0

/* clang-format off */
#define WRAPPED(F) \
	F(vkCreateInstance) F(vkEnumeratePhysicalDevices) F(vkGetPhysicalDeviceProperties) \
	F(vkGetPhysicalDeviceProperties2) F(vkEnumerateDeviceExtensionProperties) F(vkCreateDevice) \
	F(vkGetDeviceProcAddr) F(vkAllocateMemory) F(vkCreateComputePipelines) F(vkCmdDispatch) \
	F(vkQueueSubmit) F(vkQueueWaitIdle)
/* clang-format on */

#define REAL_POINTER(name) PFN_##name name;
static struct {
	WRAPPED(REAL_POINTER)
} real;

/* The name without "fake_". */
#define CALL (__func__ + 5)
#define ENTER(usual_error) \
	enum fault fault = fake_call(CALL, GPU); \
	if (fault == FAULT_ERROR) { \
		return fake_code ? fake_code : (usual_error); \
	}

static void *from_lavapipe(const char *name)
{
	static void *library;
	library = library ? library : dlopen("libvulkan_lvp.so", RTLD_LAZY);
	return library ? dlsym(library, name) : NULL;
}

static VkResult fake_vkCreateInstance(const VkInstanceCreateInfo *create,
				      const VkAllocationCallbacks *allocator, VkInstance *instance)
{
	ENTER(VK_ERROR_INITIALIZATION_FAILED)
	return real.vkCreateInstance(create, allocator, instance);
}

static VkResult fake_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
						VkPhysicalDevice *gpus)
{
	ENTER(VK_ERROR_INITIALIZATION_FAILED)
	if (fault == FAULT_NULL || !fake_gpu_count) {
		*count = 0;
		return VK_SUCCESS;
	}
	return real.vkEnumeratePhysicalDevices(instance, count, gpus);
}

static void disguise(VkPhysicalDeviceProperties *properties)
{
	snprintf(properties->deviceName, sizeof(properties->deviceName), "%s",
		 fake_get(GPU, "name", "Fake GPU"));
	properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
	properties->vendorID = fake_is(GPU, "vendor", "NVIDIA") ? 0x10de : 0xfa4e;
}

static void fake_vkGetPhysicalDeviceProperties(VkPhysicalDevice gpu,
					       VkPhysicalDeviceProperties *properties)
{
	real.vkGetPhysicalDeviceProperties(gpu, properties);
	disguise(properties);
}

static void fake_vkGetPhysicalDeviceProperties2(VkPhysicalDevice gpu,
						VkPhysicalDeviceProperties2 *properties)
{
	real.vkGetPhysicalDeviceProperties2(gpu, properties);
	disguise(&properties->properties);
	for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext) {
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES) {
			fake_uuid(GPU, ((VkPhysicalDeviceIDProperties *)link)->deviceUUID);
		} else if (link->sType ==
			   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT) {
			((VkPhysicalDevicePCIBusInfoPropertiesEXT *)link)->pciBus =
				(uint32_t)strtoul(fake_get(GPU, "pci", "0"), NULL, 10);
		} else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
			VkPhysicalDeviceDriverProperties *driver =
				(VkPhysicalDeviceDriverProperties *)link;
			snprintf(driver->driverName, sizeof(driver->driverName), "%s",
				 fake_get(GPU, "vendor", "fake"));
			snprintf(driver->driverInfo, sizeof(driver->driverInfo), "1.0");
		}
	}
}

static VkResult fake_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer,
							  uint32_t *count,
							  VkExtensionProperties *all)
{
	VkResult result = real.vkEnumerateDeviceExtensionProperties(gpu, layer, count, all);
	if (all && *count && fake_get(GPU, "pci", NULL)) {
		all[*count - 1] = (VkExtensionProperties){VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, 2};
	}
	return result;
}

static VkResult fake_vkCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *create,
				    const VkAllocationCallbacks *allocator, VkDevice *device)
{
	ENTER(VK_ERROR_INITIALIZATION_FAILED)
	return real.vkCreateDevice(gpu, create, allocator, device);
}

static VkResult fake_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *allocate,
				      const VkAllocationCallbacks *allocator,
				      VkDeviceMemory *memory)
{
	ENTER(VK_ERROR_OUT_OF_DEVICE_MEMORY)
	return real.vkAllocateMemory(device, allocate, allocator, memory);
}

static VkResult fake_vkCreateComputePipelines(VkDevice device, VkPipelineCache cache,
					      uint32_t count,
					      const VkComputePipelineCreateInfo *create,
					      const VkAllocationCallbacks *allocator,
					      VkPipeline *pipelines)
{
	ENTER(VK_ERROR_UNKNOWN)
	return real.vkCreateComputePipelines(device, cache, count, create, allocator, pipelines);
}

static void fake_vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
	if (fake_call(CALL, GPU) == FAULT_NONE) {
		real.vkCmdDispatch(commands, x, y, z);
	}
}

static VkResult fake_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
				   VkFence fence)
{
	ENTER(VK_ERROR_DEVICE_LOST)
	return fault == FAULT_NULL ? VK_SUCCESS : real.vkQueueSubmit(queue, count, submits, fence);
}

static VkResult fake_vkQueueWaitIdle(VkQueue queue)
{
	ENTER(VK_ERROR_DEVICE_LOST)
	return real.vkQueueWaitIdle(queue);
}

static PFN_vkVoidFunction fake_vkGetDeviceProcAddr(VkDevice device, const char *name);

/* Keeps lavapipe's function, and returns ours in its place if there is one. */
static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction function)
{
#define WRAP(wrapped) \
	if (function && strcmp(name, #wrapped) == 0) { \
		real.wrapped = (PFN_##wrapped)function; \
		return (PFN_vkVoidFunction)fake_##wrapped; \
	}
	WRAPPED(WRAP)
	return function;
}

static PFN_vkVoidFunction fake_vkGetDeviceProcAddr(VkDevice device, const char *name)
{
	return wrap(name, real.vkGetDeviceProcAddr(device, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
	PFN_vkGetInstanceProcAddr find = NULL;
	memcpy((void *)&find, (void *)&(void *){from_lavapipe(__func__)}, sizeof(find));
	if (strcmp(name, "vkGetPhysicalDeviceProperties2KHR") == 0) {
		name = "vkGetPhysicalDeviceProperties2";
	}
	return find ? wrap(name, find(instance, name)) : NULL;
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
	/* From 4 on, a driver must export one more function. From 5, it may take any API version.
	 */
	*version = *version > 5 ? 5 : *version;
	return VK_SUCCESS;
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name)
{
	(void)instance, (void)name;
	return NULL;
}
