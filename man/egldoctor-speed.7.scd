egldoctor-speed(7)

# NAME

egldoctor-speed - how long egldoctor takes, beside its peers and its floor

# METHOD

*make bench* gives these figures. Each is the median of 20 runs under hyperfine,
or of 3 to 7 for the slow ones, and the commands of a row are timed in one run.
The default run is timed with the drivers' shader and kernel caches emptied.

Starting drivers is nearly the whole cost. The _floor_ is tests/bench/floor.c:
one process that makes the answer's driver calls in turn, with no isolation and
no report. It leaves out the context variants, the routes and the trials.
egldoctor can beat it by starting the APIs side by side.

A _ratio_ is the peer's time over ours, so higher is better. The peers draw
nothing and run no shader. They are:

```
--require interop   eglinfo; clinfo
info                eglinfo; clinfo; vulkaninfo
the default run     eglinfo; clinfo; vulkaninfo --summary
--require gpu       nvidia-smi
--require render    wflinfo -p surfaceless_egl -a gl
--require vulkan    vulkaninfo --summary
```

# H200

An H200 with driver 580.178.04 and 16 Xeon cores, with only NVIDIA's drivers
registered. Milliseconds:

```
                   ours  peer  floor  ratio
--require interop   440   562    407  1.28x
info                304   893    256  2.94x
the default run     781   928    725  1.19x
--require gpu        93   110     87  1.18x
--require vulkan    198   207    189  1.05x
```

# MESA AND POCL

Debian 12 with Mesa 22.3.6 and PoCL 3.1, on 2 AMD EPYC cores. Rusticl and Clover
are registered too. Milliseconds:

```
                   ours  peer  floor  ratio
--require interop    62    72     67  1.15x
info                 41    95     43  2.31x
the default run     582   520    493  0.89x
--require render     33    22     29  0.66x
--require vulkan     24    29     22  1.21x
```

# OTHER COMMANDS

Milliseconds, on the same two machines:

```
                                      H200   Mesa
a tested fix                           176    103
  with 45 entries in LD_LIBRARY_PATH   179     99
exec -- true                           104     74
fix                                    809    557
explain, one line                        7      4
explain, a log of 100 MB              1145    628
trace adds to true                     4.7    2.1
  strace -f adds                       5.1    3.7
trace adds to the floor's render      -0.6    4.2
  strace -f adds                        77    112
```

The H200's render takes 88 ms, and varies by more than *trace* adds.

# SCALE

On the two EPYC cores, with fake GPUs:

```
GPUs                                    1       8      64
the default run, 100 ms a slow call  0.60 s  0.62 s  0.75 s
exec -- true                           6 ms   14 ms   80 ms
fix                                  111 ms  131 ms  306 ms
routes                                2.0 s   2.1 s   2.7 s
all hung, with --timeout 10          13.2 s  13.2 s
```

The slow calls are eglInitialize and clCreateContext. The reporting process peaks
at 4.4 MiB on Mesa and PoCL, 6.7 MiB with 8 GPUs and 13 MiB with 64.

*fleet* on a directory of NVIDIA reports, beside *jq .ok* on the same files:

```
reports    size    fleet       jq   ratio   memory
  1,000   23 MB   0.12 s   0.27 s   2.27x  4.3 MiB
 10,000  225 MB   1.17 s   2.72 s   2.33x  7.5 MiB
```

It reads up to four files at once, and so used both cores. One stream of reports
is read on one core.

# SEE ALSO

*egldoctor*(1), *egldoctor-routes*(7)
