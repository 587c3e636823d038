#include "probe/vulkan.h"

#include <dlfcn.h>

#include "api/api.h"

#define MAX_EXTENSIONS 1024

struct vk vk;

bool vk_end(VkResult result)
{
	return call_end(result >= VK_SUCCESS, CODES_VULKAN, result);
}

bool vk_load(void)
{
	if (vk.handle) {
		return !call_failed();
	}
	call_stage(STAGE_VK_LOAD);
	void *handle = call_open(api_vulkan.loader, RTLD_LAZY);
#define BIND(name) call_bind((void *)&vk.name, dlsym(handle, #name), #name);
	if (handle) {
		VK_FUNCTIONS(BIND)
	}
	vk.handle = call_failed() ? NULL : handle;
	return !call_failed();
}

static VkBool32 on_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
			 VkDebugUtilsMessageTypeFlagsEXT type,
			 const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
	(void)severity, (void)type, (void)data;
	call_note(message->pMessage);
	return VK_FALSE;
}

static bool create_instance(void)
{
	/* The loader itself has this extension, and says through it why it drops a driver. */
	const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
	const VkDebugUtilsMessengerCreateInfoEXT messenger = {
		.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
		.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
		.pfnUserCallback = on_error,
	};
	const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
					       .apiVersion = VK_API_VERSION_1_2};
	const VkInstanceCreateInfo create = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		.pNext = &messenger,
		.pApplicationInfo = &application,
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = &extension,
	};
	call_stage(STAGE_VK_INSTANCE);
	VkInstance instance = VK_NULL_HANDLE;
	vk.instance = VK_DO(vkCreateInstance, &create, NULL, &instance) ? instance : VK_NULL_HANDLE;
	return vk.instance;
}

bool vk_list(void)
{
	if (vk.gpu_count || !vk_load() || (!vk.instance && !create_instance())) {
		return !call_failed();
	}
	call_stage(STAGE_VK_DEVICES);
	uint32_t count = MAX_DEVICES;
	if (VK_DO(vkEnumeratePhysicalDevices, vk.instance, &count, vk.gpus) && !count) {
		call_fail("vkEnumeratePhysicalDevices", "it lists no device");
	}
	vk.gpu_count = call_failed() || count > MAX_DEVICES ? 0 : count;
	return !call_failed();
}

VkPhysicalDevice vk_gpu(const struct task *task)
{
	bool quiet = call_quiet(true);
	vk_list();
	call_quiet(quiet);
	call_stage(STAGE_VK_DEVICES);
	if ((uint32_t)task->device >= vk.gpu_count) {
		call_fail("vkEnumeratePhysicalDevices",
			  "the device is not listed in a second process");
	}
	return call_failed() ? VK_NULL_HANDLE : vk.gpus[task->device];
}

const char *vk_extensions(VkPhysicalDevice gpu)
{
	static VkExtensionProperties all[MAX_EXTENSIONS];
	uint32_t count = MAX_EXTENSIONS;
	bool quiet = call_quiet(true);
	bool listed = gpu ? VK_DO(vkEnumerateDeviceExtensionProperties, gpu, NULL, &count, all)
			  : VK_DO(vkEnumerateInstanceExtensionProperties, NULL, &count, all);
	call_quiet(quiet);
	struct texts names = {0};
	for (uint32_t i = 0; listed && i < count && i < MAX_EXTENSIONS; i++) {
		PUSH(names, text_cut(all[i].extensionName, sizeof(all[i].extensionName)));
	}
	return texts_join(names, " ");
}

static void chain(VkPhysicalDeviceProperties2 *head, void *link, VkStructureType type)
{
	*(VkBaseOutStructure *)link = (VkBaseOutStructure){type, head->pNext};
	head->pNext = link;
}

struct vk_identity *vk_identify(VkPhysicalDevice gpu)
{
	struct vk_identity *identity = NEW(struct vk_identity);
	VkPhysicalDeviceProperties2 head = {.sType =
						    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
	VK_ASK(vkGetPhysicalDeviceProperties, gpu, &identity->properties);
	identity->extensions = vk_extensions(gpu);
	if (identity->properties.apiVersion < VK_API_VERSION_1_1) {
		return identity;
	}
	chain(&head, &identity->id, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
	if (identity->properties.apiVersion >= VK_API_VERSION_1_2 ||
	    text_has_word(identity->extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
		chain(&head, &identity->driver,
		      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
	}
	if (text_has_word(identity->extensions, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) {
		chain(&head, &identity->pci,
		      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
	}
	if (text_has_word(identity->extensions, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME)) {
		chain(&head, &identity->drm, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT);
	}
	VK_ASK(vkGetPhysicalDeviceProperties2, gpu, &head);
	return identity;
}

VkDevice vk_create_device(VkPhysicalDevice gpu, uint32_t family, const char *extension)
{
	const VkDeviceQueueCreateInfo queue = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		.queueFamilyIndex = family,
		.queueCount = 1,
		.pQueuePriorities = &(float){1},
	};
	const VkDeviceCreateInfo create = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
		.enabledExtensionCount = extension != NULL,
		.ppEnabledExtensionNames = &extension,
	};
	VkDevice device = VK_NULL_HANDLE;
	VK_DO(vkCreateDevice, gpu, &create, NULL, &device);
	return device;
}

uint32_t vk_memory_type(VkPhysicalDevice gpu, uint32_t allowed, VkMemoryPropertyFlags flags)
{
	VkPhysicalDeviceMemoryProperties memory = {0};
	VK_ASK(vkGetPhysicalDeviceMemoryProperties, gpu, &memory);
	for (uint32_t i = 0; i < VK_MAX_MEMORY_TYPES; i++) {
		if ((allowed & 1U << i) && (memory.memoryTypes[i].propertyFlags & flags) == flags) {
			return i;
		}
	}
	call_fail("vkGetPhysicalDeviceMemoryProperties", "no type of memory fits");
	return 0;
}

const char *vk_version_text(uint32_t version)
{
	return text_format("%u.%u.%u", VK_VERSION_MAJOR(version), VK_VERSION_MINOR(version),
			   VK_VERSION_PATCH(version));
}
