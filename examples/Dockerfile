# The trainer's image with these plug-ins in it.
#
#     docker build -t PLUGIN_IMAGE --build-arg BASE=IMAGE .
ARG BASE
FROM ${BASE}
COPY my_*.py /opt/plugins/
ENV PYTHONPATH=/opt/plugins
