/* Vulkan as the exporter of opaque descriptors. */
#include <dlfcn.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#include "probe/routes/route.h"
#include "report/identity.h"

/* clang-format off */
#define VK_FUNCTIONS(F) \
	F(vkAllocateMemory) F(vkCreateBuffer) F(vkCreateDevice) F(vkCreateImage) F(vkCreateInstance) \
	F(vkEnumeratePhysicalDevices) F(vkGetBufferMemoryRequirements) F(vkGetDeviceProcAddr) \
	F(vkGetImageMemoryRequirements) F(vkGetPhysicalDeviceMemoryProperties) \
	F(vkGetPhysicalDeviceProperties2)
/* clang-format on */

static struct {
	VK_FUNCTIONS(FUNCTION_POINTER)
	FUNCTION_POINTER(vkGetMemoryFdKHR)
	VkPhysicalDevice gpu;
	VkDevice device;
} vk;

#define VK_DO(function, ...) vk_end(call_begin(#function) ? vk.function(__VA_ARGS__) : VK_SUCCESS)
#define VK_ASK(function, ...) \
	(call_begin(#function) ? vk.function(__VA_ARGS__) : (void)0, call_ignore())

static bool vk_end(VkResult result)
{
	return call_end(result >= VK_SUCCESS, CODES_VULKAN, result);
}

static VkPhysicalDevice find_gpu(const char *uuid)
{
	const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
					       .apiVersion = VK_API_VERSION_1_1};
	const VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
					     .pApplicationInfo = &application};
	VkInstance instance = VK_NULL_HANDLE;
	VkPhysicalDevice gpus[MAX_DEVICES] = {0};
	uint32_t count = MAX_DEVICES;
	VK_DO(vkCreateInstance, &create, NULL, &instance);
	VK_DO(vkEnumeratePhysicalDevices, instance, &count, gpus);
	for (uint32_t i = 0; !call_failed() && i < count && i < MAX_DEVICES; i++) {
		VkPhysicalDeviceIDProperties id = {
			.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
		VkPhysicalDeviceProperties2 properties = {
			.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &id};
		VK_ASK(vkGetPhysicalDeviceProperties2, gpus[i], &properties);
		if (*uuid && text_is(uuid_format(id.deviceUUID), uuid)) {
			return gpus[i];
		}
	}
	return VK_NULL_HANDLE;
}

const char *vulkan_connect(const struct task *task)
{
	void *handle = call_open_optional("libvulkan.so.1");
	if (!handle) {
		return "libvulkan.so.1 does not load";
	}
#define BIND(name) call_bind((void *)&vk.name, dlsym(handle, #name), #name);
	VK_FUNCTIONS(BIND)
	vk.gpu = find_gpu(task->uuid);
	if (!vk.gpu) {
		return call_failed() ? step_describe(call_forgive())
				     : "this is not a Vulkan device";
	}
	const char *extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
	const VkDeviceQueueCreateInfo queue = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		.queueCount = 1,
		.pQueuePriorities = &(float){1},
	};
	const VkDeviceCreateInfo create = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = &extension,
	};
	if (VK_DO(vkCreateDevice, vk.gpu, &create, NULL, &vk.device)) {
		vk.vkGetMemoryFdKHR =
			(PFN_vkGetMemoryFdKHR)vk.vkGetDeviceProcAddr(vk.device, "vkGetMemoryFdKHR");
	}
	return call_failed() || vk.vkGetMemoryFdKHR ? "" : "Vulkan lacks vkGetMemoryFdKHR";
}

static VkMemoryRequirements image_needs(const struct frame *frame)
{
	const VkExternalMemoryImageCreateInfo external = {
		.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
		.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
	};
	const VkImageCreateInfo create = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		.pNext = &external,
		.imageType = VK_IMAGE_TYPE_2D,
		.format = VK_FORMAT_R8G8B8A8_UNORM,
		.extent = {(uint32_t)frame->width, (uint32_t)frame->height, 1},
		.mipLevels = 1,
		.arrayLayers = 1,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
	};
	VkImage image = VK_NULL_HANDLE;
	VkMemoryRequirements needs = {0};
	VK_DO(vkCreateImage, vk.device, &create, NULL, &image);
	VK_ASK(vkGetImageMemoryRequirements, vk.device, image, &needs);
	return needs;
}

static VkMemoryRequirements buffer_needs(const struct frame *frame)
{
	const VkExternalMemoryBufferCreateInfo external = {
		.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
		.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
	};
	const VkBufferCreateInfo create = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.pNext = &external,
		.size = frame->size,
		.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
	};
	VkBuffer buffer = VK_NULL_HANDLE;
	VkMemoryRequirements needs = {0};
	VK_DO(vkCreateBuffer, vk.device, &create, NULL, &buffer);
	VK_ASK(vkGetBufferMemoryRequirements, vk.device, buffer, &needs);
	return needs;
}

static uint32_t device_memory_type(uint32_t allowed)
{
	VkPhysicalDeviceMemoryProperties memory = {0};
	VK_ASK(vkGetPhysicalDeviceMemoryProperties, vk.gpu, &memory);
	for (uint32_t i = 0; i < VK_MAX_MEMORY_TYPES; i++) {
		if ((allowed & 1U << i) &&
		    (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)) {
			return i;
		}
	}
	call_fail("vkGetPhysicalDeviceMemoryProperties", "no device memory can be exported");
	return 0;
}

struct exported vulkan_export(const struct frame *frame)
{
	VkMemoryRequirements needs = frame->is_image ? image_needs(frame) : buffer_needs(frame);
	const VkExportMemoryAllocateInfo export = {
		.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
		.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
	};
	const VkMemoryAllocateInfo allocate = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.pNext = &export,
		.allocationSize = needs.size,
		.memoryTypeIndex = device_memory_type(needs.memoryTypeBits),
	};
	VkMemoryGetFdInfoKHR get = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
		.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
	};
	struct exported memory = {needs.size, -1, -1};
	VK_DO(vkAllocateMemory, vk.device, &allocate, NULL, &get.memory);
	VK_DO(vkGetMemoryFdKHR, vk.device, &get, &memory.for_gl);
	VK_DO(vkGetMemoryFdKHR, vk.device, &get, &memory.for_cl);
	return memory;
}
