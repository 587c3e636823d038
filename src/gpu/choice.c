#include "gpu/choice.h"

#include "gpu/capabilities.h"

static struct gpu_list in_order_of_choice(const struct gpu_set *set)
{
	struct gpu_list order = {0};
	if (set->selected) {
		PUSH(order, (struct gpu *)set->selected);
		return order;
	}
	FOR_EACH (gpu, set->counted) {
		if (gpu->cuda == 0) {
			PUSH(order, gpu);
		}
	}
	FOR_EACH (device, set->result->devices[API_OPENCL]) {
		if (gpu_set_find(set, device)->counted) {
			PUSH(order, gpu_set_find(set, device));
		}
	}
	return order;
}

const struct device *choice_device(const struct gpu_set *set, enum api_id api)
{
	FOR_EACH (gpu, in_order_of_choice(set)) {
		const struct device *device =
			gpu_passing_device(gpu->proxy[api], api, gpu->counted);
		if (device) {
			return device;
		}
	}
	/* The first in the API's own order, so that a program's default stays where it can. */
	for (int in_hardware = 1; in_hardware >= 0 && !set->selected; in_hardware--) {
		FOR_EACH (device, set->result->devices[api]) {
			const struct gpu *gpu = gpu_set_find(set, device);
			if (gpu && device_passed(device) && !gpu_is_anothers(set, gpu) &&
			    !(in_hardware && device_is_software(device))) {
				return device;
			}
		}
	}
	return NULL;
}

const char *choice_index_problem(const struct gpu_set *set, const char *index)
{
	const struct device *device = result_device(set->result, API_EGL, -1, text_number(index));
	const struct gpu *gpu = gpu_set_find(set, device);
	if (!gpu) {
		return "is out of range: EGL has no such device";
	}
	if (!gpu_set_includes(set, gpu)) {
		return text_format("is %s, and --device is %s", gpu_label(gpu),
				   gpu_label(set->selected));
	}
	if (gpu_is_anothers(set, gpu) && gpu != set->selected) {
		return text_format("is %s, which is not allocated: %s", gpu_label(gpu),
				   gpu->remark);
	}
	if (device_failure(device)) {
		return text_format("is %s, which does not render: %s", gpu_label(gpu),
				   step_describe(device_failure(device)));
	}
	return "";
}

bool choice_index_is_software(const struct gpu_set *set, const char *index)
{
	const struct device *device = result_device(set->result, API_EGL, -1, text_number(index));
	return device && device_is_software(device) && capability_count(set, CAP_GPU);
}
