# An image that is unhealthy while its GPU does not render.
#
#   make dist && docker build -f scripts/examples/Dockerfile -t my-renderer build
#   docker run --gpus all my-renderer COMMAND
FROM debian:12-slim

# The runtime injects the vendor's driver, but the loaders have to be in the image. These lines are
# from: egldoctor fix --assume-gpu nvidia --format dockerfile
RUN apt-get update || true; env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends --no-remove libegl1 libopengl0 libgl1 libgles2 ocl-icd-libopencl1 libvulkan1 libxext6 && rm -rf /var/lib/apt/lists/*
RUN mkdir -p /usr/share/glvnd/egl_vendor.d && echo '{"file_format_version":"1.0.0","ICD":{"library_path":"libEGL_nvidia.so.0"}}' > /usr/share/glvnd/egl_vendor.d/10_nvidia.json
RUN mkdir -p /etc/OpenCL/vendors && echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd
RUN mkdir -p /etc/vulkan/icd.d && echo '{"file_format_version":"1.0.0","ICD":{"library_path":"libGLX_nvidia.so.0","api_version":"1.3.0"}}' > /etc/vulkan/icd.d/nvidia_icd.json
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics

ARG MACHINE=x86_64
ADD egldoctor-*-$MACHINE.tar.gz /opt/
RUN ln -s /opt/egldoctor-*/bin/egldoctor /usr/local/bin/

# Docker reserves exit status 2. Going through exec checks what the entry point's command gets.
HEALTHCHECK --interval=5m --timeout=1m CMD egldoctor exec --require gpu -- egldoctor --require gpu --format line || exit 1
ENTRYPOINT ["egldoctor", "exec", "--require", "gpu", "--"]
