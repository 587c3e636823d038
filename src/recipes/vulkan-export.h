#include <vulkan/vulkan_core.h>

static VkPhysicalDevice vk_gpu;
static VkDevice vk_device;

static void check_vk(VkResult code, const char *call)
{
	if (code < VK_SUCCESS) {
		fail("%.*s gave Vulkan error %d", (int)strcspn(call, "("), call, (int)code);
	}
}

#define VK(call) check_vk(call, #call)

/* Declares a structure that is empty but for its type. */
#define VK_STRUCT(type, name, tag) \
	type name; \
	memset(&name, 0, sizeof(name)); \
	name.sType = VK_STRUCTURE_TYPE_##tag

static VkInstance open_instance(void)
{
	VK_STRUCT(VkApplicationInfo, application, APPLICATION_INFO);
	application.apiVersion = VK_API_VERSION_1_1;
	VK_STRUCT(VkInstanceCreateInfo, create, INSTANCE_CREATE_INFO);
	create.pApplicationInfo = &application;
	VkInstance instance = VK_NULL_HANDLE;
	VkResult code = vkCreateInstance(&create, NULL, &instance);
	if (code != VK_SUCCESS) {
		fail("no Vulkan 1.1 driver starts: vkCreateInstance gave Vulkan error %d",
		     (int)code);
	}
	return instance;
}

/* Sets vk_gpu to the GPU of the current GL context. */
static int find_vulkan_device(void)
{
	static VkInstance instance;
	if (!instance) {
		instance = open_instance();
	}
	VkPhysicalDevice gpus[256];
	uint32_t count = 256;
	VK(vkEnumeratePhysicalDevices(instance, &count, gpus));
	for (uint32_t i = 0; i < count; i++) {
		VK_STRUCT(VkPhysicalDeviceIDProperties, id, PHYSICAL_DEVICE_ID_PROPERTIES);
		VK_STRUCT(VkPhysicalDeviceProperties2, properties, PHYSICAL_DEVICE_PROPERTIES_2);
		properties.pNext = &id;
		vkGetPhysicalDeviceProperties2(gpus[i], &properties);
		if (!memcmp(id.deviceUUID, gl_uuid, sizeof(gl_uuid))) {
			vk_gpu = gpus[i];
			return 1;
		}
	}
	return reject("%s: no Vulkan device has the UUID of this GPU", gl_name);
}

static int open_exporter(void)
{
	if (!find_vulkan_device()) {
		return 0;
	}
	const char *extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
	const float priority = 1;
	VK_STRUCT(VkDeviceQueueCreateInfo, queues, DEVICE_QUEUE_CREATE_INFO);
	queues.queueCount = 1;
	queues.pQueuePriorities = &priority;
	VK_STRUCT(VkDeviceCreateInfo, create, DEVICE_CREATE_INFO);
	create.queueCreateInfoCount = 1;
	create.pQueueCreateInfos = &queues;
	create.enabledExtensionCount = 1;
	create.ppEnabledExtensionNames = &extension;
	VkResult code = vkCreateDevice(vk_gpu, &create, NULL, &vk_device);
	if (code != VK_SUCCESS) {
		return reject("%s: vkCreateDevice with %s gave Vulkan error %d", gl_name, extension,
			      (int)code);
	}
	return 1;
}

static uint32_t device_memory_type(uint32_t allowed)
{
	VkPhysicalDeviceMemoryProperties memory;
	vkGetPhysicalDeviceMemoryProperties(vk_gpu, &memory);
	for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
		if ((allowed & 1U << i) &&
		    (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)) {
			return i;
		}
	}
	fail("Vulkan has no device memory that can be exported");
}

static struct exported export_memory(VkMemoryRequirements needs)
{
	VK_STRUCT(VkExportMemoryAllocateInfo, exportable, EXPORT_MEMORY_ALLOCATE_INFO);
	exportable.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VK_STRUCT(VkMemoryAllocateInfo, allocate, MEMORY_ALLOCATE_INFO);
	allocate.pNext = &exportable;
	allocate.allocationSize = needs.size;
	allocate.memoryTypeIndex = device_memory_type(needs.memoryTypeBits);
	VK_STRUCT(VkMemoryGetFdInfoKHR, get, MEMORY_GET_FD_INFO_KHR);
	get.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VK(vkAllocateMemory(vk_device, &allocate, NULL, &get.memory));

	PFN_vkGetMemoryFdKHR get_fd =
		(PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(vk_device, "vkGetMemoryFdKHR");
	if (!get_fd) {
		fail("Vulkan lacks vkGetMemoryFdKHR");
	}
	struct exported memory = {(size_t)needs.size, -1, -1};
	check_vk(get_fd(vk_device, &get, &memory.for_gl), "vkGetMemoryFdKHR");
	check_vk(get_fd(vk_device, &get, &memory.for_cl), "vkGetMemoryFdKHR");
	return memory;
}

/* Vulkan's own image is never used: it only tells how much memory, and of what type. */
static struct exported export_image(void)
{
	VK_STRUCT(VkExternalMemoryImageCreateInfo, external, EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
	external.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VK_STRUCT(VkImageCreateInfo, create, IMAGE_CREATE_INFO);
	create.pNext = &external;
	create.imageType = VK_IMAGE_TYPE_2D;
	create.format = VK_FORMAT_R8G8B8A8_UNORM;
	create.extent.width = WIDTH;
	create.extent.height = HEIGHT;
	create.extent.depth = 1;
	create.mipLevels = 1;
	create.arrayLayers = 1;
	create.samples = VK_SAMPLE_COUNT_1_BIT;
	create.tiling = VK_IMAGE_TILING_OPTIMAL;
	create.usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
	VkImage image = VK_NULL_HANDLE;
	VkMemoryRequirements needs;
	VK(vkCreateImage(vk_device, &create, NULL, &image));
	vkGetImageMemoryRequirements(vk_device, image, &needs);
	return export_memory(needs);
}

static struct exported export_buffer(void)
{
	VK_STRUCT(VkExternalMemoryBufferCreateInfo, external, EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
	external.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VK_STRUCT(VkBufferCreateInfo, create, BUFFER_CREATE_INFO);
	create.pNext = &external;
	create.size = BYTES;
	create.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
	VkBuffer buffer = VK_NULL_HANDLE;
	VkMemoryRequirements needs;
	VK(vkCreateBuffer(vk_device, &create, NULL, &buffer));
	vkGetBufferMemoryRequirements(vk_device, buffer, &needs);
	return export_memory(needs);
}
