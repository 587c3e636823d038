static void fill_buffer(GLuint buffer);
static void copy_buffer(GLuint from, GLuint to);
static void check_buffer(GLuint buffer);

/* ==== Test data in a GL buffer ==== */

#include <time.h>

/*
 * Let only the GPU touch a shared buffer. Once the CPU has read it, NVIDIA's GL may keep a copy on
 * the host and miss what the other API writes. So the CPU goes through these two.
 */
static GLuint to_gpu, from_gpu;
static uint32_t sent[PIXELS];

static void copy_buffer(GLuint from, GLuint to)
{
	GL(glBindBuffer(GL_COPY_READ_BUFFER, from));
	GL(glBindBuffer(GL_COPY_WRITE_BUFFER, to));
	GL(glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, BYTES));
}

/* Writes other data every time, so that a stale copy cannot pass. */
static void fill_buffer(GLuint buffer)
{
	static uint32_t state;
	if (!to_gpu) {
		state = (uint32_t)time(NULL);
		GL(glGenBuffers(1, &to_gpu));
		GL(glGenBuffers(1, &from_gpu));
	}
	for (int i = 0; i < PIXELS; i++) {
		state = state * 1664525 + 1013904223;
		sent[i] = state;
	}
	GL(glBindBuffer(GL_COPY_READ_BUFFER, to_gpu));
	GL(glBufferData(GL_COPY_READ_BUFFER, BYTES, sent, GL_STATIC_COPY));
	copy_buffer(to_gpu, buffer);
}

/* Fails unless GL finds that data, inverted. */
static void check_buffer(GLuint buffer)
{
	GL(glBindBuffer(GL_COPY_WRITE_BUFFER, from_gpu));
	GL(glBufferData(GL_COPY_WRITE_BUFFER, BYTES, NULL, GL_STREAM_READ));
	copy_buffer(buffer, from_gpu);
	const uint32_t *received =
		(const uint32_t *)glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, BYTES, GL_MAP_READ_BIT);
	if (!received) {
		fail("glMapBufferRange gave GL error 0x%04X", glGetError());
	}
	for (int i = 0; i < PIXELS; i++) {
		if (received[i] != ~sent[i]) {
			fail("the data did not arrive: pixel %d is %08X, not %08X", i, received[i],
			     ~sent[i]);
		}
	}
	GL(glUnmapBuffer(GL_COPY_WRITE_BUFFER));
}
