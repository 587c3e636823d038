#include "report/knowledge.h"

#include "report/host.h"

#define PATH_VARIABLES "LD_LIBRARY_PATH LD_PRELOAD"
#define COMMON_SUSPECTS \
	PATH_VARIABLES \
	" LD_AUDIT LD_BIND_NOW MESA_* GALLIUM_* LIBGL_* LP_* ZINK_* VK_ICD_FILENAMES VK_DRIVER_FILES"
#define EGL_SUSPECTS \
	"__EGL_* __GL_* __GLVND_* __GLX_* __NV_* EGL_PLATFORM EGL_DRIVER DRI_PRIME D3D_* GBM_* DRIRC_*"
#define CL_SUSPECTS \
	"OCL_ICD_* OPENCL_LAYER* OPENCL_VENDOR_PATH POCL_* RUSTICL_* CUDA_CACHE_* CUDA_FORCE_* CUDA_DISABLE_* " \
	"CUDA_MPS_PIPE_DIRECTORY HSA_OVERRIDE_* NEOReadDebugKeys OverrideGpuAddressSpace"
#define ALLOCATION_VARIABLES \
	"*_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK CUDA_DEVICE_ORDER SLURM_JOB_GPUS SLURM_STEP_GPUS"
#define OTHER_VARIABLES \
	"DISPLAY WAYLAND_DISPLAY EGL_LOG_LEVEL NVIDIA_DRIVER_CAPABILITIES CONDA_PREFIX " EGL_INDEX_VARIABLES

static const struct {
	int id;
	const char *name;
	const char *spellings;
	const char *visibility;
} vendors[] = {
	{VENDOR_NVIDIA, "NVIDIA", "*NVIDIA*", "CUDA_VISIBLE_DEVICES"},
	{VENDOR_AMD, "AMD", "*AMD* *ATI?Tech* *Advanced?Micro* *Radeon*",
	 "ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL"},
	{VENDOR_INTEL, "Intel", "*Intel*", "ZE_AFFINITY_MASK"},
};

#define SERVES_NONE (-1)
#define SERVES_OPEN_DRIVERS (-2)
static const struct {
	const char *names;
	int serves;
} families[] = {
	{"lib*nvidia* libcuda.so*", VENDOR_NVIDIA},
	{"libamdocl* libEGL_amd*", VENDOR_AMD},
	{"libigdrcl*", VENDOR_INTEL},
	{"libEGL_mesa* libRusticlOpenCL* libMesaOpenCL* libgallium* *_dri.so", SERVES_OPEN_DRIVERS},
	{"libpocl* libintelocl* liboclgrind*", SERVES_NONE},
};

bool variable_is_recorded(const char *name)
{
	return text_matches(name, COMMON_SUSPECTS " " EGL_SUSPECTS " " CL_SUSPECTS
						  " " ALLOCATION_VARIABLES " " OTHER_VARIABLES) &&
	       !text_matches(name, "*TOKEN* *SECRET* *PASSW* *_KEY *_KEY_* *CREDENTIAL*");
}

bool variable_is_suspect(const char *name, enum api_id api)
{
	return !text_matches(name, ALLOCATION_VARIABLES) &&
	       (text_matches(name, COMMON_SUSPECTS) ||
		(api != API_OPENCL && text_matches(name, EGL_SUSPECTS)) ||
		(api != API_EGL && text_matches(name, CL_SUSPECTS)));
}

bool variable_picks_driver(const char *name)
{
	return text_matches(name,
			    "__EGL_* *_ALWAYS_SOFTWARE *_DRIVER *_DRIVER_OVERRIDE *_DRIVERS_PATH");
}

bool variable_is_path(const char *name)
{
	return text_matches(name, PATH_VARIABLES);
}

const char *vendor_visibility_variables(int vendor_id)
{
	for (size_t i = 0; i < COUNT(vendors); i++) {
		if (vendors[i].id == vendor_id) {
			return vendors[i].visibility;
		}
	}
	return "";
}

const char *vendor_name(int vendor_id)
{
	for (size_t i = 0; i < COUNT(vendors); i++) {
		if (vendors[i].id == vendor_id) {
			return vendors[i].name;
		}
	}
	return "";
}

int vendor_from_text(const char *text)
{
	for (size_t i = 0; i < COUNT(vendors); i++) {
		if (text_matches(text, vendors[i].spellings)) {
			return vendors[i].id;
		}
	}
	return 0;
}

bool kernel_driver_is_virtual(const char *name)
{
	return text_matches(
		name, "vgem vkms virtio* vmwgfx qxl bochs* cirrus* ast mgag200 hyperv* vboxvideo "
		      "simple* evdi udl hibmc* faux_driver");
}

static int family_of(const char *name)
{
	for (size_t i = 0; i < COUNT(families); i++) {
		if (text_matches(path_base(name), families[i].names)) {
			return families[i].serves;
		}
	}
	return 0;
}

bool library_may_serve(const char *name, int vendor_id, const char *kernel_driver)
{
	int serves = family_of(name);
	bool proprietary = vendor_id == VENDOR_NVIDIA && !text_is(kernel_driver, "nouveau");
	if (serves == SERVES_OPEN_DRIVERS) {
		return !proprietary;
	}
	if (serves == VENDOR_NVIDIA && vendor_id) {
		return proprietary;
	}
	return serves == 0 || (serves != SERVES_NONE && (serves == vendor_id || !vendor_id));
}

bool library_is_known(const char *name)
{
	return family_of(name) != 0;
}

int library_vendor(const char *name)
{
	return family_of(name) > 0 ? family_of(name) : 0;
}

bool library_is_essential(const char *name)
{
	return text_matches(
		path_base(name),
		"libnvidia-eglcore.* libnvidia-gpucomp.* libnvidia-glsi.* libnvidia-nvvm.so.4 "
		"libnvidia-compiler.* libnvidia-ptxjitcompiler.* *_dri.so libpocl-devices-pthread.so");
}
