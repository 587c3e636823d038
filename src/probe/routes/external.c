/* OpenCL's side of memory that is shared by a file descriptor. */
#include "probe/routes/route.h"

void external_import(struct frame *frame, cl_uint handle_type, int fd, size_t size)
{
	cl_context context = frame->ends->cl->context;
	const cl_mem_properties handle[] = {handle_type, (cl_mem_properties)fd, 0};
	if (!frame->is_image) {
		frame->memory = CL_MAKE(clCreateBufferWithProperties, context, handle,
					CL_MEM_READ_WRITE, size, NULL);
		return;
	}
	const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
	/* The row pitch stays 0: Intel refuses any other without a host pointer. */
	const cl_image_desc shape = {
		.image_type = CL_MEM_OBJECT_IMAGE2D,
		.image_width = (size_t)frame->width,
		.image_height = (size_t)frame->height,
	};
	frame->memory = CL_MAKE(clCreateImageWithProperties, context, handle, CL_MEM_READ_WRITE,
				&format, &shape, NULL);
}

void external_acquire(struct frame *frame)
{
	CL_DO(clEnqueueAcquireExternalMemObjectsKHR, frame->ends->cl->queue, 1, &frame->memory, 0,
	      NULL, NULL);
}

void external_release(struct frame *frame)
{
	CL_DO(clEnqueueReleaseExternalMemObjectsKHR, frame->ends->cl->queue, 1, &frame->memory, 0,
	      NULL, NULL);
	CL_DO(clFinish, frame->ends->cl->queue);
}
