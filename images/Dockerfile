# The trainer: servers, actors and pipeline steps all run from this image.
#
#     docker build -f images/Dockerfile -t IMAGE .
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

# A venv, since pysc2 brings enum34, which breaks Python if it precedes the standard library.
# uv installs and byte-compiles on all cores. TensorFlow's headers serve only to build custom ops.
COPY requirements.lock /opt/
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --quiet --no-cache-dir --target /tmp/uv uv \
    && /tmp/uv/bin/uv pip install --quiet --no-cache --python /opt/venv --compile-bytecode \
        --no-deps -r /opt/requirements.lock \
    && rm -r /tmp/uv /opt/venv/lib/python*/site-packages/tensorflow/include

# numba would compile for the builder's CPU model, and again in each pod on any other model.
ARG KERNEL_CPU=generic
ENV PATH=/opt/venv/bin:$PATH \
    GLIBC_TUNABLES=glibc.malloc.hugetlb=1 \
    HOME=/tmp \
    MPLCONFIGDIR=/tmp/matplotlib \
    PYTHONUNBUFFERED=1 \
    SC2SIM_CACHE=/opt/kernels \
    NUMBA_CPU_NAME=${KERNEL_CPU} \
    NUMBA_CPU_FEATURES=

# The official base comes without the standard library's bytecode, and pods can't write it.
COPY . /opt/source
RUN pip install --quiet --no-cache-dir --no-deps /opt/source \
    && python -m compileall -q -x '/tests?/|-packages/' \
        "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && python /opt/source/images/warm_up.py \
    && chmod -R a+rX /opt/kernels \
    && find /tmp -mindepth 1 -delete

# Nothing belongs to this user, so any other will do. Only /tmp is written to.
USER 10001:10001
WORKDIR /tmp
CMD ["sc2academy", "--help"]
