egldoctor(1)

# NAME

egldoctor - find out why headless EGL, OpenCL or their sharing fails

# SYNOPSIS

*egldoctor* [*check*] [_OPTION_]...++
*egldoctor explain* [_FINDING_ | _ERROR_ | _NUMBER_]++
*egldoctor devices* | *info* | *routes* [*--device* _SEL_] [*--json*]++
*egldoctor env* [*--require* _LIST_] [*--device* _SEL_]++
*egldoctor exec* [*--require* _LIST_] [*--device* _SEL_] *--* _COMMAND_...++
*egldoctor recipe* _ROUTE_++
*egldoctor show* _REPORT_++
*egldoctor diff* _OLD_ _NEW_++
*egldoctor fleet* _REPORT_ | _DIRECTORY_ | *-* ...++
*egldoctor schema*

# DESCRIPTION

egldoctor draws on every EGL device, runs a kernel on every OpenCL device, and
shares memory between the two. A capability passes only when fresh data comes
back right. When one fails, a decision tree names the cause, and egldoctor tries
changes in fresh processes until one mends it. A fix is _verified_ only if such
a process passed with it; anything else is _advice_, and a guess says "probably".

Drivers run only in worker processes. One that crashes, hangs or exits is named
with the call, and the others are still judged.

# CAPABILITIES

*render*
	Some headless context, software or not, draws the right pixels.

*gpu*
	Some GPU does so in hardware, and so does every GPU given to this process.

*compute*
	An OpenCL kernel builds, runs and returns the right values.

*interop*
	An OpenCL context made with CL_EGL_DISPLAY_KHR shares a buffer with GL in
	both directions, and a texture if the device has images. If only another
	API, profile, config or surface works, it passes with a warning.

*zero-copy*
	*interop* passes, or another route shares memory with no copy through the
	host. See *egldoctor-routes*(7).

The last three must hold on every GPU given to the process, or where there is
none, on some software device. One dead GPU of eight fails, and a CPU OpenCL
device never covers for a GPU.

These are not given, and fail nothing: a GPU whose node the container or job
withholds; one that CUDA_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES,
GPU_DEVICE_ORDINAL or ZE_AFFINITY_MASK hides; a display-only or virtual device;
a second, unusable EGL entry for a GPU that works.

Verdicts are for the environment as it is. What passes only after a change
fails, with that change as its fix. So a driver that dies while the loader
lists devices fails its whole API, as it would every program, although the other
drivers are then probed alone and shown.

# COMMANDS

*check*
	The default. Prints the tree, the verdict, and each finding with its fix.

*explain* [_FINDING_ | _ERROR_ | _NUMBER_]
	Explains a finding, an error name, or a code such as *-59*, *0x3001* or
	*12289*. With no argument it lists the findings.

*devices*
	One row for each physical GPU, with its number in each API. Rows are joined
	by PCI address, UUID, device node or the driver's own CUDA ordinal, never by
	name or position. What cannot be joined stays apart and says so.
	_cl:P.D_ is device D of OpenCL platform P.

*info*
	EGL, GL, GLES and OpenCL properties under the specifications' names. In JSON,
	numbers are numbers, bit fields are arrays of names, and a failed query is
	{"error", "code"}. A property that the device's version and extensions do
	not have is left out.

*env*
	Prints the verified fixes as lines for *eval*. If the requirement cannot be
	met even with them, it prints none and says why on stderr.

*exec* *--* _COMMAND_...
	Makes the same changes and becomes _COMMAND_, or runs nothing and says why.

*routes*
	Tries and times every route. Exits 0 if any passes.

*recipe* _ROUTE_
	Prints a complete C program for a route, with its compile line on top.

*show* _REPORT_
	Diagnoses a saved JSON report again by today's rules, with no GPU, and exits
	by its verdict. *-* is stdin.

*diff* _OLD_ _NEW_
	Says which drivers, libraries, variables, nodes, stages and findings differ.
	Exits 1 if any does.

*fleet* _REPORT_ | _DIRECTORY_ | *-* ...
	Groups hosts by the verdict, findings and driver version that their reports
	hold, the smallest group first. A file or stdin may hold many reports; a
	directory is read with all below it, except hidden names. Exits 1 if a host
	fails, or else 2 if a report is unreadable. Each of those is named.

*schema*
	Prints the report's JSON Schema.

*env* and *exec* require *gpu* by default where the process has one, and
*render* otherwise. They say so on stderr when the work will run on the CPU.
With *--device* they also set MUJOCO_EGL_DEVICE_ID and EGL_DEVICE_ID to the
GPU's EGL index.

# OPTIONS

*--require* _LIST_
	The capabilities that decide the verdict, separated by commas. Only what
	they need is probed. Without it, *check* probes everything and *interop*
	decides.

*--device* _SEL_
	Only this GPU: *egl:*_N_, *cuda:*_N_, a PCI address, a UUID with or without
	*GPU-*, or a device node. *cuda:*_N_ follows CUDA_VISIBLE_DEVICES. If nothing
	matches, what there is is listed.

*--api* *gl* | *gles*
	Count only contexts of this API.

*--gl-version* _X.Y_
	Count only contexts of this version or later: of OpenGL, unless *--api* says
	*gles*.

*--min-gpus* _N_
	A capability passes only if it holds on at least _N_ GPUs.

*--timeout* _SECONDS_
	The limit for any one driver call. The default is 30, since a cold driver can
	take many seconds. After a hang, trials get a quarter of it, or 5 seconds if
	that is more.

*--format* _FORMAT_
	For *check* and *show*; see *FORMATS*.

*--json*
	The same as *--format json*. Also for *devices*, *info*, *routes*, *diff* and
	*fleet*.

*--output* _FILE_
	Replaces _FILE_ with the result in one step.

*--verbose*
	Also shows each recorded call, and notes. For *fleet*, names every host.

*--redact*
	Replaces the host name, user name, home path and GPU UUIDs. Equal UUIDs stay
	equal, so a redacted report can still be diagnosed.

*--get* _PROPERTY_
	For *info*: prints the property, one line for each device that has it. Exits 1
	if none has, or if a query failed.

*--has* _EXTENSION_
	For *info*: exits 0 if a device has the extension. An OpenCL extension that
	only the platform lists does not count.

*--help*, *--version*
	Print the usage or the version.

# FORMATS

*text*
	For people. It has colour only on a terminal and without NO_COLOR, and is
	ASCII outside UTF-8 locales.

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

# TRIALS

A trial changes one thing: it repairs a manifest, leaves out a driver that dies,
unsets a variable, drops or adds a library path entry, preloads a newer library,
registers a driver found on disk, sets a variable that a driver is known to
need, or raises *ulimit -v*. Where one fault hides another, up to six changes
build on each other, and each fix then carries all of them.

No trial changes a variable that allots GPUs, or counts software as a cure for a
GPU. None loads a library that it found in the working directory or where other
users can write.

# FILES

*check* needs no root, no network and no writable directory. It keeps trial
files in a temporary directory, which it removes; with nowhere to write, those
trials are not made. Drivers keep their own caches, and run as root, NVIDIA's
may create device nodes.

*env* and *exec* keep the files that a fix needs in the first usable one of
_$XDG_CACHE_HOME/egldoctor_, _~/.cache/egldoctor_, _$XDG_RUNTIME_DIR/egldoctor_,
and _egldoctor-UID_ under _$TMPDIR_, _/tmp_ or _/dev/shm_. It must be private to
the user, and can be deleted when no program uses it.

# LIMITS

A report may be 8 MiB and 2048 levels deep. It must be UTF-8; a byte order mark
and CRLF are accepted. A manifest may be 1 MiB. A driver that lists more than 256
devices is taken to be broken.

Under *ulimit -n* below 64, or when a driver fails under a very low *ulimit -u*,
egldoctor exits 2, since the limit and the driver cannot be told apart.

# EXIT STATUS

0 if the requirement holds, and 1 if it does not. 2 for bad usage, bad input, or
when egldoctor could not finish. *exec* has its command's status, or 127 or 126
if that cannot be found or run.

# EXAMPLES

```
egldoctor --require gpu --min-gpus 8 --format line
egldoctor exec --device cuda:0 -- python train.py
egldoctor info --device egl:0 --get CL_DEVICE_GLOBAL_MEM_SIZE
egldoctor --json --output good.json; egldoctor diff good.json bad.json
```

The source has examples for Docker, Kubernetes, Slurm and Ansible in
_scripts/examples_.

# SEE ALSO

*egldoctor-findings*(7), *egldoctor-report*(5), *egldoctor-routes*(7),
*egldoctor-speed*(7)
