/* Usage: apis NAME. Sets up one API other than EGL, with failures on the way, and prints the
 * results. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define AS(type, address) (__extension__(type)(address))
#define CALL(name) AS(__typeof__(&name), dlsym(RTLD_DEFAULT, #name))

/* From the headers of OSMesa, xcb and Wayland, which are not worth installing for these. */
void *OSMesaCreateContextExt(GLenum format, GLint depth, GLint stencil, GLint accum, void *share);
void *OSMesaCreateContextAttribs(const int *attributes, void *share);
GLboolean OSMesaMakeCurrent(void *context, void *buffer, GLenum type, GLsizei width,
			    GLsizei height);
void *xcb_connect(const char *name, int *screen);
void *wl_display_connect(const char *name);

static void *load(const char *name)
{
	void *library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
	if (!library) {
		puts(dlerror());
		exit(1);
	}
	return library;
}

static cl_platform_id platform;
static cl_device_id device;

static void find_cl_device(void)
{
	load("libOpenCL.so.1");
	CALL(clGetPlatformIDs)(1, &platform, NULL);
	CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
}

static void opencl(void)
{
	find_cl_device();
	cl_uint count = 0;
	printf("no outputs %d\n",
	       CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL));
	printf("GPUs %d\n", CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count));
	cl_context_properties id = (cl_context_properties)platform;
	cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, id, CL_CONTEXT_PLATFORM, id, 0};
	printf("twice %d\n", CALL(clCreateContext)(twice, 1, &device, NULL, NULL, NULL) != NULL);
	cl_int code = 1;
	cl_context context =
		CALL(clCreateContextFromType)(twice + 2, CL_DEVICE_TYPE_CPU, NULL, NULL, &code);
	printf("context %d\n", code);
	CALL(clCreateCommandQueue)(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
	printf("queue %d\n", code);
	void *address =
		CALL(clGetExtensionFunctionAddressForPlatform)(platform, "clGetGLContextInfoKHR");
	cl_device_id current = NULL;
	printf("device %d\n", AS(__typeof__(&clGetGLContextInfoKHR),
				 address)(twice + 2, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
					  sizeof(current), &current, NULL));
	const char *source = "kernel void f(void) { undeclared_name; }";
	cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
	printf("build %d\n", CALL(clBuildProgram)(program, 0, NULL, "-DA=1", NULL, NULL));
}

static void sharing(void)
{
	load("libEGL.so.1");
	EGLDeviceEXT gpu = NULL;
	EGLint count = 0;
	((PFNEGLQUERYDEVICESEXTPROC)CALL(eglGetProcAddress)("eglQueryDevicesEXT"))(1, &gpu, &count);
	EGLDisplay display = CALL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, gpu, NULL);
	CALL(eglInitialize)(display, NULL, NULL);
	CALL(eglBindAPI)(EGL_OPENGL_API);
	EGLContext gl = CALL(eglCreateContext)(display, NULL, NULL, NULL);
	CALL(eglMakeCurrent)(display, NULL, NULL, gl);

	find_cl_device();
	cl_context_properties properties[] = {CL_GL_CONTEXT_KHR,
					      (cl_context_properties)gl,
					      CL_EGL_DISPLAY_KHR,
					      (cl_context_properties)display,
					      CL_CONTEXT_PLATFORM,
					      (cl_context_properties)platform,
					      0};
	cl_int code = 1;
	cl_context context = CALL(clCreateContext)(properties, 1, &device, NULL, NULL, &code);
	printf("context %d\n", code);
	if (context) {
		CALL(clCreateFromGLBuffer)(context, CL_MEM_READ_ONLY, 7, &code);
		printf("buffer %d\n", code);
		CALL(clCreateFromGLTexture)(context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, 8, &code);
		printf("texture %d\n", code);
	}
}

static void vulkan(void)
{
	load("libvulkan.so.1");
	const char *names[] = {"VK_KHR_get_physical_device_properties2", "VK_KHR_surface",
			       "VK_none"};
	VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
					 .apiVersion = VK_API_VERSION_1_1};
	VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
				     .pApplicationInfo = &application,
				     .enabledExtensionCount = 3,
				     .ppEnabledExtensionNames = names};
	VkInstance instance = NULL;
	printf("unknown extension %d\n", CALL(vkCreateInstance)(&info, NULL, &instance));
	info.enabledExtensionCount = 1;
	PFN_vkGetInstanceProcAddr find = CALL(vkGetInstanceProcAddr);
	if (((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance) != 0) {
		return;
	}
	VkPhysicalDevice gpu = NULL;
	uint32_t count = 1;
	((PFN_vkEnumeratePhysicalDevices)find(instance, "vkEnumeratePhysicalDevices"))(
		instance, &count, &gpu);
	VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
					 .queueCount = 1,
					 .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
					  .queueCreateInfoCount = 1,
					  .pQueueCreateInfos = &queue};
	VkDevice logical = NULL;
	printf("device %d\n", CALL(vkCreateDevice)(gpu, &device_info, NULL, &logical));
}

/* It finds the second function as the CUDA runtime does. */
static void cuda(void)
{
	void *library = load("libcuda.so.1");
	printf("cuInit %d\n", AS(int (*)(unsigned), dlsym(library, "cuInit"))(0));
	int (*find)(const char *, void *, int, uint64_t, void *) =
		AS(__typeof__(find), dlsym(library, "cuGetProcAddress_v2"));
	int (*register_image)(void **, unsigned, unsigned, unsigned) = NULL;
	void *resource = NULL;
	if (find("cuGraphicsGLRegisterImage", &register_image, 12000, 0, NULL) == 0) {
		printf("register %d\n", register_image(&resource, 5, GL_TEXTURE_2D, 1));
	}
	unsigned count = 0;
	int devices[4];
	printf("devices %d\n", AS(int (*)(unsigned *, int *, unsigned, int),
				  dlsym(library, "cuGLGetDevices_v2"))(&count, devices, 4, 1));
}

static void windows(void)
{
	load("libX11.so.6");
	load("libwayland-client.so.0");
	printf("X %d\n", CALL(XOpenDisplay)(NULL) != NULL);
	printf("xcb %d\n", CALL(xcb_connect)("not a display", NULL) != NULL);
	int connected = CALL(wl_display_connect)("absent") != NULL;
	printf("Wayland %d, errno %d\n", connected, errno);
}

/* It ends in Xlib's error handler, which exits. */
static void glx(void)
{
	load("libGL.so.1");
	Display *display = CALL(XOpenDisplay)(NULL);
	int visual_wanted[] = {GLX_RGBA, GLX_DEPTH_SIZE, 0, GLX_DOUBLEBUFFER, None};
	XVisualInfo *visual = CALL(glXChooseVisual)(display, 0, visual_wanted);
	printf("legacy %d\n", CALL(glXCreateContext)(display, visual, NULL, True) != NULL);
	int count = 0;
	CALL(glXChooseFBConfig)(display, 0, (int[]){GLX_RED_SIZE, 99, None}, &count);
	GLXFBConfig config = *CALL(glXChooseFBConfig)(
		display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
	PFNGLXCREATECONTEXTATTRIBSARBPROC create = (PFNGLXCREATECONTEXTATTRIBSARBPROC)CALL(
		glXGetProcAddressARB)((const GLubyte *)"glXCreateContextAttribsARB");
	GLXContext context = create(display, config, NULL, True,
				    (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 3, None});
	printf("current %d\n", CALL(glXMakeContextCurrent)(display, None, None, context));
	printf("GL error %#x\n", CALL(glGetError)());
	create(display, config, NULL, True, (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 9, None});
}

static void osmesa(void)
{
	load("libOSMesa.so.8");
	const int major_version = 0x36;
	printf("GL 9 %d\n",
	       CALL(OSMesaCreateContextAttribs)((int[]){major_version, 9, 0}, NULL) != NULL);
	void *context = CALL(OSMesaCreateContextExt)(GL_RGBA, 24, 0, 0, NULL);
	static unsigned pixels[4 * 2];
	printf("current %d\n", CALL(OSMesaMakeCurrent)(context, pixels, GL_UNSIGNED_BYTE, 4, 2));
}

/* More rounds than the module has thunks for. */
static void reload(void)
{
	for (int round = 0; round < 200; round++) {
		void *library = load("libcuda.so.1");
		AS(int (*)(int), dlsym(library, "cuInit"))(round);
		dlclose(library);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*set_up)(void);
	} apis[] = {{"opencl", opencl}, {"sharing", sharing}, {"vulkan", vulkan},
		    {"cuda", cuda},     {"windows", windows}, {"glx", glx},
		    {"osmesa", osmesa}, {"reload", reload}};
	for (size_t i = 0; argc == 2 && i < sizeof(apis) / sizeof(apis[0]); i++) {
		if (strcmp(argv[1], apis[i].name) == 0) {
			apis[i].set_up();
			return 0;
		}
	}
	return 2;
}
