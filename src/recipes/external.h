#include <CL/cl_ext.h>

static int cl_imports(cl_uint handle_type, const char *extension);

/* ==== Whether OpenCL imports a kind of file descriptor ==== */

static int cl_imports(cl_uint handle_type, const char *extension)
{
	if (has_word(cl_extensions, extension)) {
		return 1;
	}
	/* Intel lists the handle type without the extension that is named after it. */
	cl_uint types[32] = {0};
	if (has_word(cl_extensions, "cl_khr_external_memory")) {
		clGetDeviceInfo(partner.device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR,
				sizeof(types), types, NULL);
	}
	for (int i = 0; i < 32; i++) {
		if (types[i] == handle_type) {
			return 1;
		}
	}
	return reject("%s lacks %s", cl_name, extension);
}
