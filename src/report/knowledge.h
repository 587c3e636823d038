/* What is known of particular variables, vendors and drivers. It guides trials, never verdicts. */
#pragma once

#include "report/names.h"

/* Whether the variable bears on the drivers. No other is ever recorded. */
bool variable_is_recorded(const char *name);
/* Whether a trial for this side may unset it. Never true of one that allots GPUs to a job. */
bool variable_is_suspect(const char *name, enum api_id api);
/* Whether it can keep an EGL driver out of sight, or put software in its place. */
bool variable_picks_driver(const char *name);
/* Whether its value is a list of libraries or directories, in which one entry may be at fault. */
bool variable_is_path(const char *name);
/* The variables that hide this vendor's GPUs from OpenCL, separated by spaces. */
const char *vendor_visibility_variables(int vendor_id);
/* The variables that steer the default display. */
#define DISPLAY_VARIABLES "EGL_PLATFORM DISPLAY WAYLAND_DISPLAY"
/* The variables in which frameworks expect an EGL device index. */
#define EGL_INDEX_VARIABLES "MUJOCO_EGL_DEVICE_ID EGL_DEVICE_ID"

/* "NVIDIA", "AMD", "Intel" or "". */
const char *vendor_name(int vendor_id);
/* The PCI vendor that a vendor or renderer string names, or 0. */
int vendor_from_text(const char *text);
/* Whether the kernel driver is of a display-only or virtual device. */
bool kernel_driver_is_virtual(const char *name);

/* Whether a driver library of this name can drive the vendor's GPUs; unknown libraries can. */
bool library_may_serve(const char *name, int vendor_id, const char *kernel_driver);
bool library_is_known(const char *name);
/* The vendor whose GPUs alone the library drives, or 0. */
int library_vendor(const char *name);
/* Whether a known driver cannot work without a library of this name, which it loads late. */
bool library_is_essential(const char *name);
