# An image that is unhealthy while its GPU does not render. Not run by the tests.
#
#   make dist && docker build -f scripts/examples/Dockerfile -t my-renderer build
#   docker run --gpus all my-renderer COMMAND
FROM debian:12-slim

# The runtime injects the vendor's driver, but the loader has to be in the image.
RUN apt-get update && apt-get install -y --no-install-recommends libegl1 libopengl0 && rm -rf /var/lib/apt/lists/*
ENV NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility

ADD egldoctor-*.tar.gz /opt/
RUN ln -s /opt/egldoctor-*/bin/egldoctor /usr/local/bin/

# Docker reserves exit status 2. Going through exec checks what the entry point's command gets.
HEALTHCHECK --interval=5m --timeout=1m CMD egldoctor exec --require gpu -- egldoctor --require gpu --format line || exit 1
ENTRYPOINT ["egldoctor", "exec", "--require", "gpu", "--"]
