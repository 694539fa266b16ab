# The full deployment. Put SECRET_KEY and POSTGRES_PASSWORD in a file named .env first; see docs/running.md.
name: redscience

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    SECRET_KEY: ${SECRET_KEY:?put a long random SECRET_KEY in .env}
    DATABASE_URL: postgres://redscience@postgres/redscience
    PGPASSWORD: ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    REDSCIENCE_URL: ${REDSCIENCE_URL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-redscience@localhost}
    LOG_LEVEL: ${LOG_LEVEL:-INFO}
    # A proxy is believed without being named only while the port is published to this host alone.
    PUBLISHED_AT: ${LISTEN:-127.0.0.1:8000}
    TRUSTED_PROXY: ${TRUSTED_PROXY:-}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *app
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: [serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports: ["${LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/', timeout=5)"]
      interval: 15s
      start_period: 2m

  worker:
    <<: *app
    command: [worker, --concurrency, "${WORKERS:-2}"]
    healthcheck:
      test: [CMD, redscience, health, --here]
      interval: 30s
      start_period: 2m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: redscience
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, redscience]
      interval: 5s
      retries: 12

  # Only a doorbell, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
