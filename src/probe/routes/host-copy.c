/*
 * Through host memory: the fallback, and the baseline for the others. GL copies
 * by DMA to and from mapped staging buffers, and OpenCL reads and writes those
 * mappings directly, so the program itself copies nothing.
 */
#include "probe/routes/route.h"

struct staging {
	GLuint down;
	GLuint up;
};

static const char *connect_ends(struct ends *ends)
{
	ends_open_gl(ends);
	ends_open_cl(ends);
	return "";
}

static void open_frame(struct frame *frame)
{
	struct staging *staging = frame->own = NEW(struct staging);
	frame->object = gl_buffer(GL_ARRAY_BUFFER, frame->size, GL_DYNAMIC_COPY);
	staging->down = gl_buffer(GL_COPY_WRITE_BUFFER, frame->size, GL_STREAM_READ);
	staging->up = gl_buffer(GL_COPY_READ_BUFFER, frame->size, GL_STREAM_DRAW);
	frame->memory = CL_MAKE(clCreateBuffer, frame->ends->cl->context, CL_MEM_READ_WRITE,
				frame->size, NULL);
}

static void upload(struct frame *frame)
{
	const struct staging *staging = frame->own;
	gl_copy(frame->object, staging->down, frame->size);
	const void *mapped = gl_map(GL_COPY_WRITE_BUFFER, frame->size, GL_MAP_READ_BIT);
	CL_DO(clEnqueueWriteBuffer, frame->ends->cl->queue, frame->memory, CL_TRUE, 0, frame->size,
	      mapped, 0, NULL, NULL);
	gl_unmap(GL_COPY_WRITE_BUFFER);
}

static void download(struct frame *frame)
{
	const struct staging *staging = frame->own;
	GL_DO(glBindBuffer, GL_COPY_READ_BUFFER, staging->up);
	/* The last frame's copy has finished, so the mapping need not wait. */
	void *mapped = gl_map(GL_COPY_READ_BUFFER, frame->size,
			      GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
	CL_DO(clEnqueueReadBuffer, frame->ends->cl->queue, frame->memory, CL_TRUE, 0, frame->size,
	      mapped, 0, NULL, NULL);
	gl_unmap(GL_COPY_READ_BUFFER);
	gl_copy(staging->up, frame->object, frame->size);
}

const struct route_driver route_host_copy = {
	.has_buffers = true,
	.connect = connect_ends,
	.open = open_frame,
	.to_compute = upload,
	.to_gl = download,
};
