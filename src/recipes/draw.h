static GLuint new_texture(void);
static void draw_into(GLuint texture);
static void draw_frame(void);
static void check_drawn(const uint32_t *seen);
static void check_inverted(const uint32_t *seen, const uint32_t *result);

/* ==== A frame that a shader draws ==== */

#include <time.h>

static const char vertex_source[] = "in vec2 corner;\n"
				    "void main() { gl_Position = vec4(corner, 0.0, 1.0); }\n";
static const char fragment_source[] =
	"uniform vec4 seed;\n"
	"out vec4 colour;\n"
	"void main() {\n"
	"  vec2 at = floor(gl_FragCoord.xy);\n"
	"  vec4 sum = seed + at.x * vec4(7.0, 0.0, 5.0, 3.0) + at.y * vec4(0.0, 11.0, 9.0, 13.0);\n"
	"  colour = mod(sum, 256.0) / 255.0;\n"
	"}\n";

static GLint seed_location;
static uint8_t seed[4];

/* A bound texture that has no storage yet. */
static GLuint new_texture(void)
{
	GLuint texture = 0;
	GL(glGenTextures(1, &texture));
	GL(glBindTexture(GL_TEXTURE_2D, texture));
	/* The default filter needs mipmaps, and an incomplete texture cannot be shared. */
	GL(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST));
	GL(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST));
	return texture;
}

static void add_shader(GLuint program, GLenum type, const char *source)
{
	const char *parts[] = {"#version 130\n", source};
	if (strstr((const char *)glGetString(GL_VERSION), "OpenGL ES")) {
		parts[0] = "#version 300 es\nprecision highp float;\n";
	}
	GLuint shader = glCreateShader(type);
	GL(glShaderSource(shader, 2, parts, NULL));
	GL(glCompileShader(shader));
	GL(glAttachShader(program, shader));
}

static void use_shaders(void)
{
	GLuint program = glCreateProgram();
	add_shader(program, GL_VERTEX_SHADER, vertex_source);
	add_shader(program, GL_FRAGMENT_SHADER, fragment_source);
	GL(glBindAttribLocation(program, 0, "corner"));
	GL(glLinkProgram(program));
	GLint linked = GL_FALSE;
	GL(glGetProgramiv(program, GL_LINK_STATUS, &linked));
	if (!linked) {
		char log[4096] = "";
		glGetProgramInfoLog(program, sizeof(log), NULL, log);
		fail("glLinkProgram cannot build the shaders\n%s", log);
	}
	GL(glUseProgram(program));
	seed_location = glGetUniformLocation(program, "seed");
}

/* Makes the texture the framebuffer, and sets up one triangle that covers it. */
static void draw_into(GLuint texture)
{
	GLuint framebuffer = 0;
	GL(glGenFramebuffers(1, &framebuffer));
	GL(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer));
	GL(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0));
	GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
	if (status != GL_FRAMEBUFFER_COMPLETE) {
		fail("GL cannot draw into the texture: glCheckFramebufferStatus gave 0x%04X",
		     status);
	}
	GL(glViewport(0, 0, WIDTH, HEIGHT));
	use_shaders();

	const GLfloat triangle[] = {-1, -1, 3, -1, -1, 3};
	GLuint array = 0;
	GLuint corners = 0;
	GL(glGenVertexArrays(1, &array));
	GL(glBindVertexArray(array));
	GL(glGenBuffers(1, &corners));
	GL(glBindBuffer(GL_ARRAY_BUFFER, corners));
	GL(glBufferData(GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW));
	GL(glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL));
	GL(glEnableVertexAttribArray(0));
}

/* Draws in other colours every time, so that a stale copy cannot pass. */
static void draw_frame(void)
{
	static uint32_t state;
	if (!state) {
		state = (uint32_t)time(NULL);
	}
	state += 0x65432F17;
	memcpy(seed, &state, sizeof(seed));
	GL(glUniform4f(seed_location, seed[0], seed[1], seed[2], seed[3]));
	GL(glDrawArrays(GL_TRIANGLES, 0, 3));
}

/* Fails unless OpenCL saw what the shader drew. GL may round a colour either way. */
static void check_drawn(const uint32_t *seen)
{
	const int step_x[] = {7, 0, 5, 3};
	const int step_y[] = {0, 11, 9, 13};
	for (int i = 0; i < PIXELS; i++) {
		const uint8_t *pixel = (const uint8_t *)&seen[i];
		for (int c = 0; c < 4; c++) {
			int drawn = (seed[c] + i % WIDTH * step_x[c] + i / WIDTH * step_y[c]) % 256;
			if (abs(pixel[c] - drawn) > 1) {
				fail("the data did not arrive in OpenCL: pixel %d has %d, not %d",
				     i, pixel[c], drawn);
			}
		}
	}
}

static void check_inverted(const uint32_t *seen, const uint32_t *result)
{
	for (int i = 0; i < PIXELS; i++) {
		if (result[i] != ~seen[i]) {
			fail("the data did not arrive from the kernel: pixel %d is %08X, not %08X",
			     i, result[i], ~seen[i]);
		}
	}
}
