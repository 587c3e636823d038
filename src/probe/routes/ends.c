/* Connects the two ends of a route. */
#include "probe/routes/route.h"

void ends_open_gl(struct ends *ends)
{
	bool quiet = call_quiet(true);
	ends->gl = context_get(ends->task);
	call_quiet(quiet);
	call_stage(STAGE_ROUTE);
}

void ends_open_cl(struct ends *ends)
{
	ends->target = cl_target(ends->task);
	call_stage(STAGE_ROUTE);
	ends->cl = compute_plain(ends->target);
}

void ends_share(struct ends *ends, void *gl_context, cl_context_properties kind, void *display)
{
	const cl_context_properties properties[] = {CL_GL_CONTEXT_KHR,
						    (cl_context_properties)gl_context, kind,
						    (cl_context_properties)display};
	ends->cl = compute_open(ends->target, properties);
	if (ends->task->route == ROUTE_GL_SHARING) {
		call_stage(STAGE_CL_GL_SHARE);
	}
	if (!ends->task->context_only) {
		ends->cl->queue =
			CL_MAKE(clCreateCommandQueue, ends->cl->context, ends->target.device, 0);
	}
}

bool ends_have_images(const struct ends *ends)
{
	return cl_number(ends->target, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
}

bool ends_import(struct ends *ends, cl_uint handle_type, const char *extension)
{
	ends->target = cl_target(ends->task);
	call_stage(STAGE_ROUTE);
	const char *extensions = cl_text(ends->target, CL_DEVICE_EXTENSIONS);
	bool imports = text_has_word(extensions, extension);
	/* Intel lists the handle type without the extension that is named after it. */
	if (!imports && text_has_word(extensions, "cl_khr_external_memory")) {
		struct cl_value types =
			cl_query(ends->target, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR);
		for (size_t i = 0; i < types.size / sizeof(cl_uint); i++) {
			imports = imports || ((const cl_uint *)types.bytes)[i] == handle_type;
		}
	}
	if (imports) {
		CL_FIND(ends->target.platform, clEnqueueAcquireExternalMemObjectsKHR);
		CL_FIND(ends->target.platform, clEnqueueReleaseExternalMemObjectsKHR);
	}
	return imports;
}
