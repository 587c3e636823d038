/* Usage: plug-in-host LIBRARY [deep]. Runs the library's set_up. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], argc > 2 ? RTLD_NOW | RTLD_DEEPBIND : RTLD_NOW);
	if (!library) {
		puts(dlerror());
		return 1;
	}
	return (__extension__(int (*)(void)) dlsym(library, "set_up"))();
}
