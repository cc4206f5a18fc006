# Belfry on one machine: two web servers behind nginx, a worker, PostgreSQL and Redis.
# Settings and secrets go in .env beside this file. See docs/operate/deployment.md.
name: belfry

x-environment: &environment
  DATABASE_URL: postgres://belfry:${POSTGRES_PASSWORD:?Set it in .env. Make one with openssl rand -hex 24}@postgres:5432/belfry
  REDIS_URL: redis://redis:6379/0
  BELFRY_SECRET_KEY: ${BELFRY_SECRET_KEY:?Set it in .env. Make one with openssl rand -hex 32}
  BELFRY_TRUSTED_PROXIES: 172.29.86.10

x-belfry: &belfry
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment: *environment
  volumes:
    - files:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-open-files: &open-files
  nofile: 65536

x-web: &web
  <<: *belfry
  command: [serve, --host, 0.0.0.0, --port, "8000"]
  ulimits: *open-files
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz', timeout=7)
    interval: 5s
    timeout: 8s
    start_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: belfry
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env. Make one with openssl rand -hex 24}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, belfry]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to outlast a restart.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  migrate:
    <<: *belfry
    command: [migrate, --noinput]
    restart: "no"
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy

  # nginx looks the web servers up once, so their addresses are fixed.
  web1:
    <<: *web
    networks:
      default:
        ipv4_address: 172.29.86.11

  web2:
    <<: *web
    networks:
      default:
        ipv4_address: 172.29.86.12

  worker:
    <<: *belfry
    command: [worker]
    environment:
      <<: *environment
      BELFRY_HEARTBEAT_FILE: /tmp/heartbeat
    healthcheck:
      test: [CMD-SHELL, find /tmp/heartbeat -mmin -1 | grep -q .]
      interval: 5s
      start_period: 30s

  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    ulimits: *open-files
    ports:
      - ${HTTP_ADDRESS:-127.0.0.1:8000}:8080
      - ${HTTPS_ADDRESS:-127.0.0.1:8443}:8443
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/tls:/etc/nginx/tls:ro
    networks:
      default:
        ipv4_address: 172.29.86.10
      public: {}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
    depends_on:
      web1:
        condition: service_healthy
      web2:
        condition: service_healthy

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.86.0/24
          ip_range: 172.29.86.128/25
  # Without an IPv6 address for the proxy, Docker relays IPv6 visitors, and all of them get one address.
  public:
    enable_ipv6: true
    ipam:
      config:
        - subnet: fd5b:e1f7:86::/64

volumes:
  database:
  files:
