"""Usage: programs.py NAME

Sets up graphics through one Python package, as its users do, and prints what came of it.
"""
import ctypes
import multiprocessing
import os
import sys


def with_ctypes():
    egl = ctypes.CDLL("libEGL.so.1", use_errno=True)
    egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))
    print(egl.eglInitialize(display, None, None), egl.eglBindAPI(0), ctypes.get_errno(), hex(egl.eglGetError()))


def with_multiprocessing():
    for method in "fork", "spawn", "forkserver":
        child = multiprocessing.get_context(method).Process(target=with_ctypes)
        child.start()
        child.join()


def with_pyopengl():
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    from OpenGL import EGL

    try:
        EGL.eglInitialize(EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), None, None)
    except Exception as error:
        print(error.err)


def with_moderngl():
    import moderngl

    print(moderngl.create_standalone_context(backend="egl").info["GL_RENDERER"])


def with_mujoco():
    os.environ["MUJOCO_GL"] = "egl"
    import mujoco

    model = mujoco.MjModel.from_xml_string("<mujoco><worldbody><geom size='1'/></worldbody></mujoco>")
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, 32, 32) as renderer:
        renderer.update_scene(data)
        print(renderer.render().sum())


def with_pyrender():
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    import pyrender

    pyrender.OffscreenRenderer(32, 32).delete()


def with_pyopencl():
    import pyopencl

    context = pyopencl.create_some_context(interactive=False)
    pyopencl.CommandQueue(context)
    pyopencl.Program(context, "kernel void f(global int *a) { *a = 1; }").build()
    print(context.devices[0].name)


def with_wgpu():
    import wgpu

    print(wgpu.gpu.request_adapter_sync().request_device_sync().adapter.info["device"])


if __name__ == "__main__":
    globals()["with_" + sys.argv[1]]()
