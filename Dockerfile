FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[server]" \
    && useradd --create-home tripleloom \
    && install -d -o tripleloom /data

USER tripleloom
ENV TRIPLELOOM_HOME=/data HF_HOME=/data/encoders
EXPOSE 8000
CMD ["tripleloom", "serve", "--host", "0.0.0.0"]
