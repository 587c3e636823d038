/*
 * The floor of the benchmark: only the driver calls that each answer needs, in one process, with
 * no isolation, diagnosis or report.
 *
 * Usage: floor render | interop | vulkan | info | all
 */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define MAX 16

static EGLDisplay display;
static EGLConfig config;
static cl_platform_id platforms[MAX];
static cl_device_id devices[MAX];
static cl_uint device_count;

static void open_display(void)
{
	const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
				 EGL_OPENGL_BIT, EGL_NONE};
	EGLDeviceEXT device = NULL;
	EGLint count = 0;
	((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
	display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
	eglInitialize(display, NULL, NULL);
	eglChooseConfig(display, wanted, &config, 1, &count);
}

static void make_context(EGLDisplay on, EGLenum api)
{
	const EGLint es3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
	eglBindAPI(api);
	eglMakeCurrent(on, NULL, NULL,
		       eglCreateContext(on, NULL, NULL, api == EGL_OPENGL_API ? NULL : es3));
}

static void attach(GLuint program, GLenum type, const char *source)
{
	GLuint shader = glCreateShader(type);
	glShaderSource(shader, 1, &source, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
}

static bool draw(EGLDisplay on, EGLenum api)
{
	static const GLfloat triangle[] = {-1, -1, 3, -1, -1, 3};
	GLuint texture = 0;
	GLuint framebuffer = 0;
	uint8_t pixels[16 * 16 * 4] = {0};
	make_context(on, api);
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
	glViewport(0, 0, 16, 16);
	GLuint program = glCreateProgram();
	attach(program, GL_VERTEX_SHADER,
	       "#version 100\nattribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }");
	attach(program, GL_FRAGMENT_SHADER,
	       "#version 100\nvoid main() { gl_FragColor = gl_FragCoord / 16.0; }");
	glLinkProgram(program);
	glUseProgram(program);
	glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, triangle);
	glEnableVertexAttribArray(0);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glReadPixels(0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
	return pixels[sizeof(pixels) - 4] != 0;
}

/* Lists the first device of each platform, a GPU first. */
static void list_devices(void)
{
	cl_platform_id all[MAX];
	cl_uint count = 0;
	clGetPlatformIDs(MAX, all, &count);
	for (cl_device_type type = CL_DEVICE_TYPE_GPU; type >= CL_DEVICE_TYPE_CPU; type >>= 1) {
		for (cl_uint i = 0; i < count && device_count < MAX; i++) {
			platforms[device_count] = all[i];
			device_count += clGetDeviceIDs(all[i], type, 1, &devices[device_count],
						       NULL) == CL_SUCCESS;
		}
	}
}

static bool compute(cl_device_id device)
{
	const char *source = "__kernel void f(__global uint *a) { a[get_global_id(0)] += 5u; }";
	uint32_t words[1024] = {0};
	const size_t count = 1024;
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
	cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(words), words, NULL);
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	clBuildProgram(program, 1, &device, "", NULL, NULL);
	cl_kernel kernel = clCreateKernel(program, "f", NULL);
	clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer);
	clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
	clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(words), words, 0, NULL, NULL);
	return words[0] == 5;
}

/* It stops at the context: on the benchmark's drivers the answer is no, and PoCL would exit. */
static void share(void)
{
	const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
						    (cl_context_properties)platforms[0],
						    CL_GL_CONTEXT_KHR,
						    (cl_context_properties)eglGetCurrentContext(),
						    CL_EGL_DISPLAY_KHR,
						    (cl_context_properties)display,
						    0};
	clCreateContext(properties, 1, devices, NULL, NULL, NULL);
}

/* It stops at the device, short of the shader. */
static bool open_vulkan(bool with_device)
{
	const VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
	const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
					       .queueCount = 1,
					       .pQueuePriorities = &(float){1}};
	const VkDeviceCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
					      .queueCreateInfoCount = 1,
					      .pQueueCreateInfos = &queue};
	VkInstance instance = VK_NULL_HANDLE;
	VkPhysicalDevice gpu = VK_NULL_HANDLE;
	return vkCreateInstance(&create, NULL, &instance) == VK_SUCCESS &&
	       vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu) >= VK_SUCCESS &&
	       (!with_device ||
		vkCreateDevice(gpu, &one_queue, NULL, &(VkDevice){0}) == VK_SUCCESS);
}

static void read_properties(void)
{
	static EGLConfig configs[1024];
	static char value[65536];
	EGLint count = 0;
	make_context(display, EGL_OPENGL_API);
	make_context(display, EGL_OPENGL_ES_API);
	eglGetConfigs(display, configs, 1024, &count);
	for (EGLint i = 0; i < count; i++) {
		for (EGLint name = EGL_BUFFER_SIZE; name <= EGL_CONFORMANT; name++) {
			eglGetConfigAttrib(display, configs[i], name, &(EGLint){0});
		}
	}
	list_devices();
	for (cl_uint i = 0; i < device_count; i++) {
		for (cl_uint name = CL_DEVICE_TYPE;
		     name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++) {
			clGetDeviceInfo(devices[i], name, sizeof(value), value, NULL);
		}
	}
}

int main(int argc, char **argv)
{
	const char *job = argc > 1 ? argv[1] : "all";
	bool all = strcmp(job, "all") == 0;
	if (strcmp(job, "vulkan") == 0) {
		_exit(!open_vulkan(true));
	}
	open_display();
	if (strcmp(job, "info") == 0) {
		read_properties();
		_exit(!open_vulkan(false));
	}
	bool ok = draw(display, EGL_OPENGL_API);
	if (all) {
		EGLDisplay surfaceless =
			eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
		ok = ok && eglInitialize(surfaceless, NULL, NULL) &&
		     draw(surfaceless, EGL_OPENGL_API) && draw(display, EGL_OPENGL_ES_API);
	}
	if (strcmp(job, "render") != 0) {
		list_devices();
		for (cl_uint i = 0; i < (all ? device_count : 1); i++) {
			ok = ok && compute(devices[i]);
		}
		share();
	}
	_exit(!ok || (all && !open_vulkan(true)));
}
