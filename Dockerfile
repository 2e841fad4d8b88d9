ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
# A package mirror. pip reads it from the environment, and the image does not keep it.
ARG PIP_INDEX_URL
COPY . /source
RUN python -m venv /opt/tripleloom \
    && /opt/tripleloom/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[server]"

FROM ${BASE_IMAGE}
COPY --from=build /opt/tripleloom /opt/tripleloom
RUN useradd --create-home --uid 10001 tripleloom && install -d -o tripleloom -m 700 /data

USER tripleloom
WORKDIR /data
ENV PATH=/opt/tripleloom/bin:$PATH TRIPLELOOM_HOME=/data HF_HOME=/data/encoders PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["tripleloom", "serve", "--host", "0.0.0.0"]
