egldoctor(1)

# NAME

egldoctor - say why headless GPU graphics fails, and what fixes it

# SYNOPSIS

*egldoctor* [*check*] [_OPTION_]...++
*egldoctor trace* [_OPTION_]... *--* _COMMAND_...++
*egldoctor fix* [_OPTION_]...++
*egldoctor exec* [_OPTION_]... *--* _COMMAND_...++
*egldoctor env* [_OPTION_]...++
*egldoctor explain* [_FINDING_ | _TEXT_... | *-*]++
*egldoctor devices* | *info* | *routes* [_OPTION_]...++
*egldoctor recipe* _ROUTE_ [_VARIANT_]++
*egldoctor show* [_OPTION_]... _REPORT_++
*egldoctor diff* [_OPTION_]... _OLD_ _NEW_++
*egldoctor fleet* [_OPTION_]... _REPORT_...++
*egldoctor schema*++
*egldoctor help* [_COMMAND_]

# DESCRIPTION

egldoctor draws on every EGL device, runs a kernel on every OpenCL device and a
shader on every Vulkan device, and shares memory between GL and OpenCL. A
capability passes only when fresh data comes back right. When one fails, a
decision tree names the cause, and egldoctor tries changes in fresh processes
until one fixes it. *egldoctor trace* does the same for your own program.

A fix is _verified_ only if the failure repeated without it and went away with
it. Anything else is _advice_, and a guess says "probably". A failure that does
not repeat is reported as intermittent.

Drivers run only in worker processes. One that crashes, hangs or exits is named
with the call, and the others are still judged.

# CAPABILITIES

*render*
	Some headless EGL context, software or not, draws the right pixels.

*gpu*
	Some GPU does so in hardware, and so does every allocated GPU that is made for
	graphics.

*compute*
	An OpenCL kernel is compiled afresh, runs, and returns the right values.

*vulkan*
	A Vulkan shader runs, and its results are right.

*glx*
	A GLX context on DISPLAY draws the right pixels.

*osmesa*
	An OSMesa context draws the right pixels.

*interop*
	An OpenCL context made with CL_EGL_DISPLAY_KHR shares a buffer with GL in
	both directions, and a texture if the device has images. If only another
	API, profile, config or surface works, it passes with a warning.

*zero-copy*
	*interop* passes, or another route shares memory with no copy through the
	host. See *egldoctor-routes*(7).

*compute*, *vulkan*, *interop* and *zero-copy* must hold on every allocated GPU,
or where there is none, on some software device. One dead GPU of eight fails,
and a CPU device never covers for a GPU.

Verdicts are for the environment as it is. What passes only after a change
fails, with that change as its fix. So a driver that dies while the loader
lists devices fails its whole API, as it would every program, although the other
drivers are then probed alone and shown. In an activated conda environment, the
probes use that environment's libraries, as its programs do.

## The default verdict

With no *--require*, all that is installed is probed, and what the machine
offers must work:

- *render*, always, and *gpu* if a GPU that is made for graphics is allocated;
- *compute* and *vulkan*, if the API's loader is installed, and so is a driver
  for the allocated GPUs, or with no GPU, a driver that needs none;
- *interop*, if an OpenCL device lists cl_khr_gl_sharing.

Where GL and OpenCL both work, the tree for *interop*, its cause and a working
route are shown whether it is required or not.

## Allocated GPUs

A GPU is allocated if this process has its device node. These are not, and fail
nothing: a GPU that CUDA_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES,
GPU_DEVICE_ORDINAL or ZE_AFFINITY_MASK hides; one whose node the container or job
withholds; a display-only or virtual device. If SLURM_STEP_GPUS, SLURM_JOB_GPUS,
NVIDIA_VISIBLE_DEVICES or AMD_VISIBLE_DEVICES names more GPUs than there are, that
is an error.

A GPU that has no graphics, such as an MI300X or one in MIG mode, only has to
compute.

After a failure, egldoctor reads the GPU's state from NVML or amdgpu's sysfs: free
memory and who holds it, the compute mode, the fabric, and a pending reset.

# COMMANDS

*check*
	The default. Prints the tree, the verdict, and each finding with its fix.

*trace* *--* _COMMAND_...
	Runs _COMMAND_ once, and says why its graphics set-up failed, or what it
	rendered on. See *TRACING*.

*fix*
	Prints one script that takes this machine to a pass, and runs nothing. It
	refreshes the package index, installs all that is missing in one line, and
	writes the files. What only the host or the scheduler can change is a
	comment, and is said on stderr. No line of it removes or replaces a working
	driver.

	It knows the packages of Debian, Ubuntu, the Red Hat family, SUSE, Arch and
	conda-forge. It uses conda only in an activated environment, for a user who is
	not root or on a system that it does not know. The tests run its scripts on
	Debian 12 and 13; those for the others have not been run.

*exec* *--* _COMMAND_...
	Makes the changes that _COMMAND_ needs and becomes it, or runs nothing and
	says why. See *EXEC AND ENV*.

*env*
	Prints the same changes for *eval*. If the requirement cannot be met, it
	prints *false*, so that the *eval* fails, and says why on stderr.

*explain* [_FINDING_ | _TEXT_... | *-*]
	Explains a finding, with the questions that lead to it. Or it finds the error
	names, codes and well-known messages in a pasted line, or with *-* in a log on
	stdin, and gives each one's meaning, its usual causes and the command that
	decides between them. A code may stand alone, as *-59*, *0x3001* or *12289*.
	It reads only the text, so the cause on this machine may be another; *trace*
	watches the program itself. Exits 2 if it knows nothing in the text. With no
	argument it lists the findings.

*devices*
	Tries each device, and prints one line for each physical GPU, with its label
	in each API: *egl:*_N_, *cuda:*_N_, *vk:*_N_, and *cl:*_P.D_ for device D of
	OpenCL platform P. Devices are joined by PCI address, UUID, device node or the
	driver's own CUDA ordinal, never by name or position. What cannot be joined
	stays apart and says so.

*info*
	EGL, GL, GLES, OpenCL and Vulkan properties under the specifications' names.
	In JSON, numbers are numbers, bit fields are arrays of names, and a failed
	query is {"error", "code"}. A property that the device's version and
	extensions do not have is left out.

*routes*
	Tries every route on every GPU, and times each on one GPU of each OpenCL platform.
	Exits 0 if any passes.

*recipe* _ROUTE_ [_VARIANT_]
	Prints a complete program for a route, with its compile line and packages on
	top. It compiles as C and as C++.

*show* _REPORT_
	Diagnoses a saved JSON report again by today's rules, with no GPU, and exits
	by its verdict. The report keeps its own requirement unless *--require* gives
	another. *-* is stdin.

*diff* _OLD_ _NEW_
	Says which drivers, libraries, variables, nodes, stages and findings differ.
	Exits 1 if any does.

*fleet* _REPORT_...
	Groups hosts by the verdict, findings and driver version that their reports
	hold, the smallest group first. A file, or stdin as *-*, may hold many reports,
	in a row or as an array. A directory is read with all below it, except hidden
	names. Exits 1 if a host fails, or else 2 if a report is unreadable. Each of
	those is named.

*schema*
	Prints the report's JSON Schema.

*help* [_COMMAND_]
	Prints the commands, or one command's options.

# OPTIONS

*egldoctor* _COMMAND_ *--help* lists those that a command takes.

*--require* _LIST_
	The capabilities that decide the verdict, separated by commas. Only what
	they need is probed.

*--strict*
	A warning fails too.

*--device* _DEVICE_
	Only this GPU: any label that egldoctor prints, a PCI address, a UUID with or
	without *GPU-*, or a device node. *cuda:*_N_ follows CUDA_VISIBLE_DEVICES. If
	nothing matches, the devices are listed.

*--api* *gl* | *gles*
	Count only contexts of this API.

*--gl-version* _X.Y_
	Count only contexts of this version or later: of OpenGL, unless *--api* says
	*gles*.

*--min-gpus* _N_
	A capability passes only if it holds on at least _N_ GPUs.

*--timeout* _SECONDS_
	The limit for any one driver call. The default is 30, since a cold driver can
	take many seconds. Time in which a worker is suspended or waits for a CPU does
	not count. When a call that has hung is tried again, it gets a tenth of the
	limit, and at least a second.

*--rerun*
	For *trace*: run the command again, to test fixes on it.

*--assume-gpu* *nvidia* | *amd* | *intel*
	For *fix*: write for an image that is being built, whose GPU comes later.
	Nothing is probed, and the default requirement is *gpu,compute,vulkan*.

*--format* _FORMAT_
	For *check*, *trace* and *show*, see *FORMATS*. For *fix*, it is *shell* or
	*dockerfile*.

*--json*
	The same as *--format json*. Also for *devices*, *info*, *routes*, *diff* and
	*fleet*.

*--output* _FILE_
	Write the result to anything that a shell's *>* could. A plain file is
	replaced in one step, and keeps its owner and mode; its other hard links keep
	the old content. An open stream, such as
	_/dev/stdout_, is appended to.

*--verbose*
	Also show each recorded call, every question and all notes. For *fleet*, name
	every host.

*--quiet*
	For *exec* and *env*: do not list the changes. That the work will run on the
	CPU is still said.

*--redact*
	Replace the host name, user name, home path and GPU UUIDs. A redacted report
	gives the same diagnosis.

*--get* _PROPERTY_
	For *info*: print the property, one line for each device that has it. Exits 1
	if none has, or if a query failed.

*--has* _EXTENSION_
	For *info*: exit 0 if a device has the extension. An OpenCL extension that
	only the platform lists does not count.

*--help*
	Print the usage.

*--version*
	Print the version.

# TRACING

*trace* runs the command with its own stdin, stdout, stderr and signals, and then
reports on stderr, or in the file of *--output*. It follows threads, forks and
children, and records:

- which graphics libraries loaded and from where, and which failed and why;
- the known variables, as the program had them at the time;
- the set-up calls of EGL, OpenCL, Vulkan, CUDA-GL, GLX and OSMesa, with their
  arguments and error codes, and the renderer that the program got.

The command's arguments are never recorded, and draw calls are not watched.

If the set-up failed, a probe with the program's libraries and variables tells
whether the fault is in the machine, in those, or in the program's own calls. For
the last, the fix says what to change in the call. A program that tries one way,
fails, and succeeds another way is healthy. One that is interrupted still gets
its report, which names the call that it was in. The probe runs after the command,
so start an X server outside it: *xvfb-run egldoctor trace*.

Fixes are tested in that probe. With *--rerun* they are tested on the command
itself, which then runs up to five more times: once unchanged, and once for each
fix until one works. Those runs have no time limit, and their stdin, stdout and
stderr are _/dev/null_. Interrupting one ends them, and the report is still
written. Give it only for a command that is safe to repeat.

With *--require*, a command that succeeds without getting what is named exits 1.
So *--require gpu* catches a program that fell back to the CPU.

Tracing uses glibc's LD_AUDIT. The program can see that variable, has egldoctor
as its parent, and takes 4 MiB more address space. These run untraced, and the
report says so:

- static, musl, setuid, setgid and 32-bit programs;
- a child that is started without LD_AUDIT, or as another user;
- a program that needs more static TLS than glibc can give it under an auditor,
  as with conda's jemalloc;
- before glibc 2.35, a program that brings its own malloc, and all on aarch64.

# EXEC AND ENV

They require *gpu* where a GPU is allocated, *compute* if that has no graphics,
and *render* otherwise. An allocated GPU that is unusable is a refusal, unless
*--require render* asks for less. A refusal names the other capabilities that
work, for a program that needs only OpenCL or OSMesa.

They probe only allocated GPUs. *exec* probes through the libraries of its
command, such as those of a conda environment that is not activated. It looks
past shells and wrappers such as *timeout* and *srun*.

They apply the verified fixes that the requirement needs, and no others that could
take something away. They never leave MPS or widen an allocation. Each change is
one line on stderr, and so is that the work will run on the CPU.

They also know these variables:

```
program             backend                    device index
MuJoCo, dm_control  MUJOCO_GL                  MUJOCO_EGL_DEVICE_ID
PyOpenGL, pyrender  PYOPENGL_PLATFORM          EGL_DEVICE_ID
moderngl                                       GLCONTEXT_DEVICE_INDEX
VTK                 VTK_DEFAULT_OPENGL_WINDOW  VTK_DEFAULT_EGL_DEVICE_INDEX
                                               VTK_EGL_DEVICE_INDEX
GStreamer           GST_GL_WINDOW
                    GST_GL_PLATFORM
Qt                  QT_QPA_PLATFORM
pyglet              PYGLET_HEADLESS            PYGLET_HEADLESS_DEVICE
```

Where no display works, unset backend variables are set to send programs to the
working headless device. Index variables are set when that device is not EGL's
first, when a mask hides other GPUs, or with *--device*. A value that works is
never changed, and the others follow it. One that cannot work is replaced, and
*check* reports it.

*exec* reads the command's arguments, the shell and Python scripts that they name,
and those that these name or import from beside them, up to 64 files. If one starts
an X server, or chooses OSMesa, the backends are left to it. Where that is hidden
deeper, and for *env*, start the server first, as in *xvfb-run egldoctor exec*, or
set the variable yourself.

moderngl has no variable for its backend: pass backend="egl" to it. robosuite
accepts only a MUJOCO_EGL_DEVICE_ID that occurs in CUDA_VISIBLE_DEVICES, although
EGL and CUDA number GPUs differently.

# FORMATS

*text*
	For people. Findings wrap at the terminal's width, COLUMNS or 100, and
	commands stay on one line. It has colour only on a terminal and without
	NO_COLOR, and is ASCII outside UTF-8 locales.

*json*
	Everything; see *egldoctor-report*(5).

*junit*
	A test case for each capability. One that fails but is not required is
	marked as skipped.

*prometheus*
	For node_exporter's textfile collector: the gauges egldoctor_ok,
	egldoctor_capability, egldoctor_findings, egldoctor_gpus,
	egldoctor_device_info and egldoctor_last_run_timestamp_seconds.

*line*
	At most 80 bytes, for health checks: PASS or FAIL, the capabilities, and the
	first finding.

*markdown*
	For a bug report. It is always redacted.

A report holds only the variables that egldoctor knows by name.

# TRIALS

A trial changes one thing: it repairs a manifest, leaves out a driver or a layer,
unsets a variable, drops or adds a library path entry, preloads a newer library,
registers a driver found on disk, sets a variable that a driver is known to
need, or raises *ulimit -v*. Changes that the evidence points to go first, and
blind removals are bisected. Where one fault hides another, up to eight changes
build on each other, and each fix then carries all of them.

No trial needs root, changes a variable that allocates GPUs, or counts software
as a fix for a GPU. None loads a library that it found in the working directory
or where other users can write.

# SUPPORT

egldoctor runs on Linux with glibc 2.28 or later, on x86-64 and aarch64. The
source also compiles on musl.

[[ *Tested on*
:[ *What*
|  Hardware
:  NVIDIA H100 and H200, one GPU, driver 580.178.04: EGL, OpenCL, Vulkan, GLX, CUDA-GL, NVML and *trace*
|  Real software drivers
:  llvmpipe, lavapipe, Zink, OSMesa, PoCL and Rusticl; the loaders glvnd, ocl-icd, Khronos's for OpenCL, and Vulkan's; aarch64 under qemu-user
|  Real drivers without their hardware
:  AMD's radeonsi, radv, Rusticl and Clover under drm-shim, where they start but cannot draw; virgl in a QEMU guest
|  Fakes only
:  Several GPUs, MIG, MPS and exclusive mode; ROCm and MI300; Intel; WSL2; Jetson; the routes dma-buf and egl-image

# FILES

*check* needs no root, no network and no writable directory. It keeps trial
files and the kernels that it compiles in temporary directories, which it
removes; with nowhere to write, trials that need files are not made. Run as root,
NVIDIA's driver may create device nodes.

*env* and *exec* keep the files that a fix needs in the first usable one of
_$XDG_CACHE_HOME/egldoctor_, _~/.cache/egldoctor_, _$XDG_RUNTIME_DIR/egldoctor_,
and _egldoctor-UID_ under _$TMPDIR_, _/tmp_ or _/dev/shm_. It must be private to
the user, and can be deleted when no program uses it.

# LIMITS

A report may be 8 MiB and 2048 levels deep. It must be UTF-8; a byte order mark
and CRLF are accepted. A manifest may be 1 MiB. A driver that lists more than 256
devices is taken to be broken. A log for *explain* may be of any size. *trace*
keeps the first and the last 2 MiB of a program's events.

The probes do not unload the drivers, so a crash at a program's exit is not seen.
Kernels are compiled in an empty cache, so a damaged entry in yours is not seen
either.

Under *ulimit -n* below 64, when a driver fails under a very low limit on
processes, or when its workers get no CPU, egldoctor exits 2, since the limit and
the driver cannot be told apart.

# EXIT STATUS

0 if the requirement holds, and 1 if it does not. 2 for bad usage, bad input, or
when egldoctor could not finish. *fix* exits 0 when it has printed its script.
*exec* and *trace* have their command's status, or 127 or 126 if that cannot be
found or run.

# EXAMPLES

```
egldoctor --require gpu --min-gpus 8 --format line
egldoctor trace -- python train.py
egldoctor exec --device cuda:0 -- python train.py
egldoctor fix --require render,compute,vulkan >fix.sh
egldoctor fix --assume-gpu nvidia --format dockerfile
egldoctor explain - <job.log
egldoctor info --device egl:0 --get CL_DEVICE_GLOBAL_MEM_SIZE
egldoctor --json --output good.json; egldoctor diff good.json bad.json
```

The source has examples for Docker, Kubernetes, Slurm and Ansible in
_scripts/examples_.

# SEE ALSO

*egldoctor-findings*(7), *egldoctor-report*(5), *egldoctor-routes*(7),
*egldoctor-speed*(7)
