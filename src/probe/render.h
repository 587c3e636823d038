#pragma once

#include "probe/gl.h"

/* Draws a fresh pattern with a shader in the current context, reads it back and compares it. */
bool render_prove(const struct context *context, enum stage stage);
/* The same for a new context of an API with one device, after asking what it is. */
void render_describe_and_prove(struct reply *reply, enum stage stage);
