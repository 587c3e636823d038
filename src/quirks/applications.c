#include "quirks/applications.h"

#define INDEX_VARIABLES "MUJOCO_EGL_DEVICE_ID EGL_DEVICE_ID"

struct texts applications_index_variables(void)
{
	return text_words(INDEX_VARIABLES);
}

struct texts applications_variables(void)
{
	return applications_index_variables();
}

bool applications_use(const char *variable)
{
	return text_has_word(INDEX_VARIABLES, variable);
}
