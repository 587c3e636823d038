/* Prints what a tracer could disturb in the dynamic linker. Its RUNPATH holds libprivate.so. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

#pragma weak eglGetDisplay

static void show_error(const char *when)
{
	errno = 0;
	const char *text = dlerror();
	int error = errno;
	printf("%s: %s, errno %d\n", when, text ? text : "no error", error);
}

static void *do_nothing(void *nothing)
{
	return nothing;
}

static int start_small_thread(void)
{
	pthread_attr_t attributes;
	pthread_t thread;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
	int error = pthread_create(&thread, &attributes, do_nothing, NULL);
	return error ? error : pthread_join(thread, NULL);
}

int main(void)
{
	printf("absent: weak %d, RTLD_DEFAULT %d\n", eglGetDisplay != NULL,
	       dlsym(RTLD_DEFAULT, "vkCreateInstance") != NULL);
	printf("RUNPATH %d\n", dlopen("libprivate.so", RTLD_NOW) != NULL);
	printf("$ORIGIN %d\n", dlopen("$ORIGIN/private/libprivate.so", RTLD_NOW) != NULL);
	printf("RTLD_NEXT %d\n", dlsym(RTLD_NEXT, "puts") == dlsym(RTLD_DEFAULT, "puts"));
	printf("first free descriptor %d\n", open("/dev/null", O_RDONLY));
	printf("smallest thread %d\n", start_small_thread());

	dlopen("libread.so", RTLD_NOW);
	show_error("read at once");
	show_error("read again");
	dlopen("libunread.so", RTLD_NOW);
	errno = 0;
	void *found = dlsym(RTLD_DEFAULT, "puts");
	printf("found %d, errno %d\n", found != NULL, errno);
	show_error("after dlsym");
	dlopen("libnoload.so", RTLD_NOW | RTLD_NOLOAD);
	show_error("RTLD_NOLOAD");

	void *egl = dlopen("libEGL.so.1", RTLD_NOW);
	void *address = dlsym(egl, "eglInitialize");
	PFNEGLINITIALIZEPROC initialize = __extension__(PFNEGLINITIALIZEPROC) address;
	PFNEGLGETPROCADDRESSPROC find =
		__extension__(PFNEGLGETPROCADDRESSPROC) dlsym(egl, "eglGetProcAddress");
	printf("one address %d\n", initialize == (PFNEGLINITIALIZEPROC)find("eglInitialize"));
	Dl_info info = {0};
	dladdr(address, &info);
	printf("dladdr %s %s %d\n", info.dli_fname, info.dli_sname, info.dli_saddr == address);

	dlopen("liblate.so", RTLD_NOW);
	initialize(EGL_NO_DISPLAY, NULL, NULL);
	show_error("after a failed set-up call");
	dlopen("liblast.so", RTLD_NOW);
	return 0;
}
