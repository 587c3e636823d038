/* The libraries through which programs reach drivers: libEGL, libOpenCL, libX11 and the like. */
#pragma once

#include "trace/module/thunks.h"

/* If the object is a loader, puts thunks in the place of its set-up calls and returns true. */
bool loaders_note_object(const struct link_map *map);
/* Whether the object is a driver. A glvnd vendor's entry point is hooked. */
bool loaders_note_driver(const struct link_map *map);
void loaders_forget(const struct link_map *map);

/* Whether a call is only a loader's way of carrying out another of the same API. */
bool loaders_own_call(const struct invocation *invocation);
/* The error of this thread's last EGL call, which stays set; 0 if it cannot be read unseen. */
int loaders_egl_error(const struct link_map *library);
