# Tripleloom on PostgreSQL and Redis. See docs/deployment.md.
#   docker compose --profile gpu up    (or --profile cpu)

x-app: &app
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://tripleloom@db/tripleloom
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    CELERY_BROKER_URL: redis://redis
    TRIPLELOOM_HOSTS: ${TRIPLELOOM_HOSTS:-}
    TRIPLELOOM_URL: ${TRIPLELOOM_URL:-http://127.0.0.1:8000}
    TRIPLELOOM_ENCODER: ${TRIPLELOOM_ENCODER:-}
    HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}
  volumes:
    - data:/data
  depends_on:
    setup:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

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
    command: gunicorn annotator.site.wsgi --bind 0.0.0.0:8000 --workers 2 --threads 8
    ports:
      - ${TRIPLELOOM_BIND:-127.0.0.1}:8000:8000

  worker:
    <<: *app
    command: tripleloom worker short

  gpu-worker:
    <<: *app
    command: tripleloom worker models
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  cpu-worker:
    <<: *app
    command: tripleloom worker models
    profiles: [cpu]

  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tripleloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    volumes:
      - db:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username tripleloom
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping
      interval: 5s
      retries: 12

volumes:
  data:
  db:
