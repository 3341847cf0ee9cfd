name: zonekeeper

x-app: &app
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits: {nofile: 65536}
  env_file: [{path: .env, required: false}]
  environment:
    DATABASE_URL: postgres://zonekeeper:${POSTGRES_PASSWORD:?set it in .env}@postgres/zonekeeper
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    ZONEKEEPER_PUBLIC_URL: https://${ZONEKEEPER_HOST:?set it in .env}
    ZONEKEEPER_ALLOWED_HOSTS: ${ZONEKEEPER_HOST:?set it in .env}
    ZONEKEEPER_HTTPS_ONLY: "1"
    # Docker's own networks. The web processes publish no port, so only nginx reaches them from there.
    ZONEKEEPER_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    ZONEKEEPER_LOG_FORMAT: json
  volumes: ["data:/data"]
  logging: &logging {driver: local}
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-web: &web
  <<: *app
  command: zonekeeper serve --web-only --host 0.0.0.0 --port 8000
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 15s
    timeout: 5s
    start_period: 30s

services:
  migrate:
    <<: *app
    command: zonekeeper migrate --no-input --verbosity 0
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web1: *web
  web2: *web

  worker:
    <<: *app
    command: >-
      celery --app game.celery --quiet worker --pool threads --concurrency 8
      --without-gossip --without-mingle --without-heartbeat

  beat:
    <<: *app
    command: celery --app game.celery --quiet beat

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    ulimits: {nofile: 65536}
    logging: *logging
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./nginx/upstream-compose.conf:/etc/zonekeeper/upstream.conf:ro
      - ./certificates:/etc/zonekeeper/certificates:ro
    # nginx looks up their addresses only when it starts.
    depends_on:
      web1: {condition: service_started, restart: true}
      web2: {condition: service_started, restart: true}

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    logging: *logging
    environment:
      POSTGRES_USER: zonekeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the temporary server of a first start listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, zonekeeper]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    logging: *logging
    # It carries only nudges and ticks, so nothing is saved.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  postgres:
