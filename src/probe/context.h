/* Headless GL contexts: display, config, context, made current. */
#pragma once

#include "probe/egl.h"
#include "probe/gl.h"

struct gl_context {
	struct task made_for;
	EGLDisplay display;
	const char *display_extensions;
	EGLConfig config;
	EGLContext handle;
	EGLSurface pbuffer;
	int version; /* 10 * major + minor */
	const char *extensions;
	struct context *facts;
};

/* Initialises the task's display, and fills in what that tells. */
EGLDisplay context_display(const struct task *task, struct context *facts);
/*
 * Makes the task's context current, creating it if this worker has not yet.
 * Never NULL: after a failure it holds what was learnt up to there.
 */
struct gl_context *context_get(const struct task *task);
bool context_make_current(struct gl_context *context, bool on_pbuffer);
