egldoctor-speed(7)

# NAME

egldoctor-speed - how long egldoctor takes, beside its peers and its floor

# METHOD

*make bench* gives these figures. Each is the median of 20 runs under hyperfine,
or of 5 with cold caches, with the three commands of a row timed in one run.
_Cold_ empties the drivers' shader and kernel caches before each run.

The _floor_ is tests/bench/floor.c: one process that makes the answer's driver
calls in turn, with no isolation and no report. It leaves out the context
variants, the routes and the trials. egldoctor can beat it by running EGL and
OpenCL side by side.

A _ratio_ is the peer's time over ours, so higher is better. The peer is
*eglinfo; clinfo*, except that it is *nvidia-smi* for *--require gpu* and
*wflinfo -p surfaceless_egl -a gl* for *--require render*.

# H100

An H100 80GB HBM3 with driver 580.178.04 and 16 Xeon cores, with PoCL 5.0
registered too. Milliseconds:

```
                   ours  peer  floor  ratio  target  cold: ours  peer  floor
--require interop   409   420    411  1.03x    2x           533  1193    565
info                235   422    265  1.80x  2.5x           238  1226    271
the default run     495   405    453  0.82x    1x          1100  1189   1248
--require gpu        75   103     70  1.38x    1x           134    93    111
```

A program that only starts OpenCL and lists its devices takes 262 ms, which
rules out the first two targets: they allow 210 and 169 ms. The floor of the
default run is slower than its peer, which creates no GL context and draws
nothing.

# MESA AND POCL

Debian 12 with Mesa 22.3.6 and PoCL 3.1, on 2 AMD EPYC cores. Rusticl and Clover
are registered too. Milliseconds:

```
                   ours  peer  floor  ratio  target  cold: ours  peer  floor
--require interop    87   109    101  1.26x  1.5x           775   817    824
info                 48   106     57  2.21x  1.5x            48   808     57
the default run     139   107    121  0.77x    1x           828   803    827
--require render     53    37     49  0.69x  0.8x            85    37     76
```

The floor misses the same three targets. The default run also starts Mesa twice
more: to verify the default display's fix, and to run GL and OpenCL in one
process.

# SCALE

On the same two cores, with fake GPUs whose eglInitialize and clCreateContext
each take 100 ms, the default run takes 514 ms for 1 GPU, 526 ms for 8 and 650 ms
for 64. With *--timeout 1*, one hung GPU and eight both take 2.5 s.

The reporting process peaks at 3.0 MiB on Mesa and PoCL, 3.4 MiB with 8 GPUs and
7.6 MiB with 64.

*fleet* on a directory of H100 reports, beside *jq .ok* on the same files:

```
reports    size    fleet       jq   ratio   memory
  1,000   22 MB   0.20 s   0.44 s   2.20x  3.5 MiB
 10,000  212 MB   1.91 s   4.26 s   2.23x  6.8 MiB
```

It reads up to four files at once, and so used both cores. One stream of reports
is read on one core.

# SEE ALSO

*egldoctor*(1), *egldoctor-routes*(7)
