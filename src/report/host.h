/* What the machine's files say, read without running a driver. */
#pragma once

#include "report/record.h"

#define VENDOR_NVIDIA 0x10de
#define VENDOR_AMD 0x1002
#define VENDOR_INTEL 0x8086

/* clang-format off */
#define NODE_FIELDS(F) \
	F(TEXT, _, path, "The device node.") \
	F(INT, _, error, "The errno of using it for reading and writing; 0 if it may be used.") \
	F(FLAG, _, is_device, "Whether it is a character device, and not a stand-in such as /dev/null.") \
	F(FLAG, _, created, "Whether it was missing until a driver, run as root, created it.") \
	F(INT, _, mode, "Its permission bits.") \
	F(INT, _, gid, "Its group's number.") \
	F(TEXT, _, group, "Its group's name, if /etc/group has one.")
struct node { NODE_FIELDS(MEMBER) };
RECORD(node, NODE_FIELDS);

#define CARD_FIELDS(F) \
	F(TEXT, _, pci, "The PCI address.") \
	F(INT, _, vendor_id, "The PCI vendor, or 0.") \
	F(INT, _, device_id, "The PCI device, or 0.") \
	F(WORD, _, kernel_driver, "The kernel driver that is bound to it.") \
	F(TEXT, _, name, "The model, where the kernel driver tells it.") \
	F(TEXT, _, uuid, "The UUID, where the kernel driver tells it.") \
	F(TEXTS, _, nodes, "The device nodes that it has or should have.")
struct card { CARD_FIELDS(MEMBER) };
RECORD(card, CARD_FIELDS);

#define HOST_FIELDS(F) \
	F(TEXT, _, name, "The host name.") \
	F(TEXT, _, user, "The user's name.") \
	F(TEXT, _, home, "The user's home directory.") \
	F(INT, _, uid, "The user's number.") \
	F(TEXTS, _, groups, "The numbers of the process's groups.") \
	F(TEXT, _, kernel, "The kernel release.") \
	F(WORD, _, machine, "The processor architecture.") \
	F(WORD, _, system, "The distribution, in full.") \
	F(WORD, _, system_ids, "ID and ID_LIKE from os-release.") \
	F(WORD, _, settings, "Those that apply of: container docker podman kubernetes apptainer slurm wsl2 conda nix mig.") \
	F(FLAG, _, private_dev, "Whether /dev was made for a sandbox, and so may leave GPUs out.") \
	F(FLAG, _, pci_visible, "Whether sysfs shows the PCI bus.") \
	F(VARIABLES, _, variables, "The variables that bear on the drivers; never the whole environment.") \
	F(INT, _, address_space_kib, "The limit that ulimit -v shows; 0 is unlimited.") \
	F(INT, _, address_space_max_kib, "How far this user may raise it; 0 is unlimited.") \
	F(INT, _, open_files, "The limit that ulimit -n shows; 0 is unlimited.") \
	F(INT, _, processes, "The limit that ulimit -u shows; 0 is unlimited.") \
	F(WORD, _, nvidia_version, "The version of NVIDIA's kernel module.") \
	F(TEXT, _, stale_cdi, "A CDI specification that names another NVIDIA version.") \
	F(LIST, card, cards, "GPUs and display devices that the kernel shows.") \
	F(LIST, node, nodes, "Their device nodes, as they were before any driver ran.") \
	F(TEXTS, _, conda_libraries, "Loaders and C++ runtimes in the active conda environment.") \
	F(TEXT, _, fix_directory, "Where env and exec put the files that a fix needs.")
struct host { HOST_FIELDS(MEMBER) };
RECORD(host, HOST_FIELDS);

#define LIBRARY_FILE_FIELDS(F) \
	F(TEXT, _, path, "Where it was found.") \
	F(TEXT, _, real_path, "The same with links resolved.") \
	F(TEXT, _, defect, "Why it cannot load: empty, not ELF, or another architecture.") \
	F(FLAG, _, on_path, "Whether the dynamic linker searches its directory.") \
	F(FLAG, _, trusted, "False in the working directory and where other users can write.")
struct library_file { LIBRARY_FILE_FIELDS(MEMBER) };
RECORD(library_file, LIBRARY_FILE_FIELDS);

#define UNREGISTERED_DRIVER_FIELDS(F) \
	F(TEXT, _, library, "A driver that is installed, but that the loader is not told of.") \
	F(TEXT, _, manifest, "A manifest for it outside the loader's search path, if there is one.") \
	F(FLAG, _, on_path, "Whether the dynamic linker searches its directory.") \
	F(FLAG, _, trusted, "False in the working directory and where other users can write.")
struct unregistered_driver { UNREGISTERED_DRIVER_FIELDS(MEMBER) };
RECORD(unregistered_driver, UNREGISTERED_DRIVER_FIELDS);
/* clang-format on */

const struct node *host_node(const struct host *host, const char *path);
bool host_is(const struct host *host, const char *setting);
