/* Looks into a shared library without loading it. */
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "host/host.h"
#include "util/file.h"

/* A driver exports few symbols; a larger table is some other library's. */
#define MAX_STRING_TABLE (1 << 20)

/* This program's own header, which the linker provides. */
extern const ElfW(Ehdr) __ehdr_start;

static bool read_at(int fd, void *into, size_t size, size_t offset)
{
	return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

static const char *read_header(int fd, ElfW(Ehdr) * header)
{
	char first = 0;
	if (fd < 0) {
		return "cannot be read";
	}
	if (!read_at(fd, &first, 1, 0)) {
		return "is empty";
	}
	if (!read_at(fd, header, sizeof(*header), 0) ||
	    memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
		return "is not a shared library";
	}
	if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS]) {
		return header->e_ident[EI_CLASS] == ELFCLASS32
			       ? "is built for a 32-bit architecture"
			       : "is built for a 64-bit architecture";
	}
	return header->e_machine == __ehdr_start.e_machine ? ""
							   : "is built for another architecture";
}

const char *elf_defect(const char *path)
{
	ElfW(Ehdr) header;
	int fd = file_open(path);
	const char *defect = read_header(fd, &header);
	if (fd >= 0) {
		close(fd);
	}
	return defect;
}

static bool table_holds(int fd, const ElfW(Shdr) * table, const char *name)
{
	void *mark = memory_mark();
	char *strings = table->sh_size <= MAX_STRING_TABLE ? memory_new(table->sh_size) : NULL;
	bool found = strings && read_at(fd, strings, table->sh_size, table->sh_offset) &&
		     memmem(strings, table->sh_size, name, strlen(name) + 1);
	memory_release(mark);
	return found;
}

bool elf_mentions(const char *path, const char *name)
{
	ElfW(Ehdr) header = {0};
	ElfW(Shdr) section = {0};
	int fd = file_open(path);
	bool found = false;
	bool ok = !*read_header(fd, &header);
	for (size_t i = 0; ok && i < header.e_shnum && section.sh_type != SHT_DYNSYM; i++) {
		ok = read_at(fd, &section, sizeof(section), header.e_shoff + i * sizeof(section));
	}
	if (ok && section.sh_type == SHT_DYNSYM &&
	    read_at(fd, &section, sizeof(section),
		    header.e_shoff + section.sh_link * sizeof(section))) {
		found = table_holds(fd, &section, name);
	}
	if (fd >= 0) {
		close(fd);
	}
	return found;
}
