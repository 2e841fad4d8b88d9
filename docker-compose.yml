# Tripleloom on PostgreSQL and Redis. See docs/deployment.md.
#   docker compose up --detach
#   docker compose --profile gpu up --detach

x-app: &app
  build:
    context: .
    args: [PIP_INDEX_URL, BASE_IMAGE]
  init: true
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  environment:
    DATABASE_URL: postgres://tripleloom@db/tripleloom
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    CELERY_BROKER_URL: redis://redis
    # These are passed on from .env, where they are set.
    TRIPLELOOM_URL:
    TRIPLELOOM_HOSTS:
    TRIPLELOOM_ENCODER:
    TRIPLELOOM_S3_BUCKET:
    AWS_ENDPOINT_URL:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    HF_ENDPOINT:
    HF_HUB_OFFLINE:
    TZ:
  volumes:
    - data:/data
  depends_on:
    setup:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-model-worker: &model-worker
  <<: *app
  command: tripleloom worker models
  cpu_shares: 100 # against the others' 1024: people at the pages come first
  healthcheck:
    test: tripleloom worker models --check
    interval: 1m
    start_period: 2m

services:
  setup:
    <<: *app
    command: tripleloom setup
    restart: "no"
    depends_on:
      db:
        condition: service_healthy

  web:
    <<: *app
    command: gunicorn annotator.site.wsgi --bind 0.0.0.0:8000 --workers 8 --threads 3 --keep-alive 75 --no-control-socket
    ports:
      - ${TRIPLELOOM_BIND:-127.0.0.1}:8000:8000
    healthcheck:
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"
      interval: 15s
      start_period: 30s

  worker:
    <<: *app
    command: tripleloom worker short
    cpu_shares: 100
    healthcheck:
      test: tripleloom worker short --check
      interval: 1m
      start_period: 1m

  model-worker:
    <<: *model-worker

  # While it is up, it takes the trainings, and the other model worker helps to predict.
  gpu-worker:
    <<: *model-worker
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  db:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tripleloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    volumes:
      - db:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username tripleloom
      interval: 5s
      retries: 12

  # It keeps nothing: a job whose message is lost is sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""
    healthcheck:
      test: redis-cli ping
      interval: 5s
      retries: 12

volumes:
  data:
  db:
