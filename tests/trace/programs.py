"""Usage: programs.py NAME [VARIABLE=VALUE]...

Sets the variables, then sets up graphics through one Python package, as its users do, and prints
what came of it.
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
    from OpenGL import EGL

    try:
        EGL.eglInitialize(EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), None, None)
    except Exception as error:
        print(error.err)


def with_pyopengl_drawing():
    from OpenGL import EGL, GL

    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    config, count = EGL.EGLConfig(), EGL.EGLint()
    wanted = (EGL.EGLint * 3)(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_NONE)
    EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(count))
    context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, None)
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    print(GL.glGetString(GL.GL_RENDERER).decode())


def with_moderngl_standalone():
    import moderngl

    print(moderngl.create_standalone_context().info["GL_RENDERER"])


def with_moderngl():
    import moderngl

    print(moderngl.create_standalone_context(backend="egl").info["GL_RENDERER"])


def with_mujoco():
    import mujoco

    model = mujoco.MjModel.from_xml_string("<mujoco><worldbody><geom size='1'/></worldbody></mujoco>")
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, 32, 32) as renderer:
        renderer.update_scene(data)
        print(renderer.render().sum())


def with_pyrender():
    import pyrender

    pyrender.OffscreenRenderer(32, 32).delete()


def with_pyopencl():
    import pyopencl

    context = pyopencl.create_some_context(interactive=False)
    pyopencl.CommandQueue(context)
    pyopencl.Program(context, "kernel void f(global int *a) { *a = 1; }").build()
    print(context.devices[0].name)


def with_pyvista():
    import pyvista

    plotter = pyvista.Plotter(off_screen=True, window_size=(32, 32))
    plotter.add_mesh(pyvista.Sphere())
    print(plotter.screenshot(return_img=True).sum())


def with_wgpu():
    import wgpu

    print(wgpu.gpu.request_adapter_sync().request_device_sync().adapter.info["device"])


if __name__ == "__main__":
    os.environ.update(setting.split("=", 1) for setting in sys.argv[2:])
    globals()["with_" + sys.argv[1]]()
