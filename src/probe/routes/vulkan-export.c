/* Vulkan as the exporter of opaque descriptors. */
#include "api/api.h"
#include "probe/routes/route.h"
#include "probe/vulkan.h"
#include "report/identity.h"

static struct {
	FUNCTION_POINTER(vkGetMemoryFdKHR)
	VkPhysicalDevice gpu;
	VkDevice device;
} exporter;

static VkPhysicalDevice find_gpu(const char *uuid)
{
	bool quiet = call_quiet(true);
	vk_list();
	call_quiet(quiet);
	call_stage(STAGE_ROUTE);
	for (uint32_t i = 0; *uuid && i < vk.gpu_count; i++) {
		if (text_is(uuid_format(vk_identify(vk.gpus[i])->id.deviceUUID), uuid)) {
			return vk.gpus[i];
		}
	}
	return VK_NULL_HANDLE;
}

const char *vulkan_connect(const struct task *task)
{
	if (!call_open_optional(api_vulkan.loader)) {
		return "libvulkan.so.1 does not load";
	}
	exporter.gpu = find_gpu(task->uuid);
	if (!exporter.gpu) {
		return call_failed() ? step_describe(call_forgive())
				     : "this is not a Vulkan device";
	}
	exporter.device =
		vk_create_device(exporter.gpu, 0, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
	if (call_failed()) {
		return "";
	}
	exporter.vkGetMemoryFdKHR =
		(PFN_vkGetMemoryFdKHR)vk.vkGetDeviceProcAddr(exporter.device, "vkGetMemoryFdKHR");
	return exporter.vkGetMemoryFdKHR ? "" : "Vulkan lacks vkGetMemoryFdKHR";
}

static void get_descriptor(const VkMemoryGetFdInfoKHR *get, int *fd)
{
	vk_end(call_begin("vkGetMemoryFdKHR") ? exporter.vkGetMemoryFdKHR(exporter.device, get, fd)
					      : VK_SUCCESS);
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
	VK_DO(vkCreateImage, exporter.device, &create, NULL, &image);
	VK_ASK(vkGetImageMemoryRequirements, exporter.device, image, &needs);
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
	VK_DO(vkCreateBuffer, exporter.device, &create, NULL, &buffer);
	VK_ASK(vkGetBufferMemoryRequirements, exporter.device, buffer, &needs);
	return needs;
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
		.memoryTypeIndex = vk_memory_type(exporter.gpu, needs.memoryTypeBits,
						  VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
	};
	VkMemoryGetFdInfoKHR get = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
		.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
	};
	struct exported memory = {needs.size, -1, -1};
	VK_DO(vkAllocateMemory, exporter.device, &allocate, NULL, &get.memory);
	get_descriptor(&get, &memory.for_gl);
	get_descriptor(&get, &memory.for_cl);
	return memory;
}
