#pragma once

#include "probe/context.h"

/* Draws a fresh pattern with a shader in the current context, reads it back and compares it. */
bool render_prove(const struct gl_context *context);
