/* GL on an X server. Its few functions are declared here, so that building needs no X11 headers. */
#pragma once

#include "probe/gl.h"

bool glx_load(void);
/* The server that DISPLAY names, or NULL with the task failed. */
void *glx_open_display(void);
/* Makes a context on a small pbuffer current, binds GL's functions to it, and returns it. */
void *glx_make_context(void *display);
