#include "probe/render.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 16

/*
 * The source never changes, so shader caches work; the colours come from a
 * random uniform. Every value stays exact in a half float.
 */
static const char vertex_source[] = "IN vec2 corner;\n"
				    "void main() { gl_Position = vec4(corner, 0.0, 1.0); }\n";
static const char fragment_source[] =
	"uniform vec4 seed;\n"
	"void main() {\n"
	"  vec2 at = floor(gl_FragCoord.xy);\n"
	"  vec4 sum = seed + at.x * vec4(7.0, 0.0, 5.0, 3.0) + at.y * vec4(0.0, 11.0, 9.0, 13.0);\n"
	"  COLOUR = mod(sum, 256.0) / 255.0;\n"
	"}\n";
static const int step_x[] = {7, 0, 5, 3};
static const int step_y[] = {0, 11, 9, 13};

static const char *preamble(const struct context *context, GLenum type)
{
	if (context->flavor == FLAVOR_GLES) {
		return "#version 100\nprecision mediump float;\n#define IN attribute\n#define COLOUR gl_FragColor\n";
	}
	if (text_version(context->version) < 32) {
		return "#version 110\n#define IN attribute\n#define COLOUR gl_FragColor\n";
	}
	return type == GL_VERTEX_SHADER ? "#version 150\n#define IN in\n"
					: "#version 150\nout vec4 COLOUR;\n";
}

static void attach(const struct context *context, GLuint program, GLenum type, const char *source)
{
	GLuint shader = GL_CALL(glCreateShader, type);
	gl_end();
	const char *parts[] = {preamble(context, type), source};
	GL_DO(glShaderSource, shader, 2, parts, NULL);
	GL_DO(glCompileShader, shader);
	GL_DO(glAttachShader, program, shader);
}

static GLuint build_program(const struct context *context)
{
	GLuint program = GL_CALL(glCreateProgram, );
	gl_end();
	attach(context, program, GL_VERTEX_SHADER, vertex_source);
	attach(context, program, GL_FRAGMENT_SHADER, fragment_source);
	GL_DO(glBindAttribLocation, program, 0, "corner");
	GL_DO(glLinkProgram, program);
	GLint linked = GL_FALSE;
	if (GL_DO(glGetProgramiv, program, GL_LINK_STATUS, &linked) && !linked) {
		char log[OUTPUT_KEPT] = "";
		GL_DO(glGetProgramInfoLog, program, sizeof(log) - 1, NULL, log);
		call_fail("glLinkProgram", "a trivial shader does not build. %s", log);
	}
	return program;
}

static bool compare(const uint8_t *pixels, const uint8_t seed[4])
{
	int wrong = 0;
	for (int at = 0; at < SIDE * SIDE; at++) {
		bool right = true;
		for (int i = 0; i < 4; i++) {
			int expected =
				(seed[i] + at % SIDE * step_x[i] + at / SIDE * step_y[i]) % 256;
			/* GL leaves the rounding to a byte open. */
			right = right && abs(pixels[4 * at + i] - expected) <= 1;
		}
		wrong += !right;
	}
	return !wrong || call_fail("compare", "%d of %d pixels are wrong", wrong, SIDE * SIDE);
}

bool render_prove(const struct context *context, enum stage stage)
{
	static const GLfloat triangle[] = {-1, -1, 3, -1, -1, 3};
	call_stage(stage);
	gl_framebuffer(gl_texture(SIDE, SIDE));
	GL_DO(glViewport, 0, 0, SIDE, SIDE);

	GLuint program = build_program(context);
	GL_DO(glUseProgram, program);
	GLint uniform = GL_CALL(glGetUniformLocation, program, "seed");
	gl_end();
	uint8_t seed[4];
	memcpy(seed, &(uint32_t){call_random()}, sizeof(seed));
	GL_DO(glUniform4f, uniform, seed[0], seed[1], seed[2], seed[3]);

	if (text_version(context->version) >= 30) {
		GLuint array = 0;
		GL_DO(glGenVertexArrays, 1, &array);
		GL_DO(glBindVertexArray, array);
	}
	gl_buffer(GL_ARRAY_BUFFER, 0, 0);
	GL_DO(glBufferData, GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW);
	GL_DO(glVertexAttribPointer, 0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
	GL_DO(glEnableVertexAttribArray, 0);
	GL_DO(glDrawArrays, GL_TRIANGLES, 0, 3);

	uint8_t pixels[SIDE * SIDE * 4] = {0};
	return GL_DO(glReadPixels, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels) &&
	       compare(pixels, seed);
}

void render_describe_and_prove(struct reply *reply, enum stage stage)
{
	reply->context = RECORD_NEW(context);
	reply->context->flavor = FLAVOR_GL;
	gl_describe(reply->context);
	call_checkpoint(reply);
	reply->context->drew = render_prove(reply->context, stage);
}
