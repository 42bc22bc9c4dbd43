# The profile `single` is one server. `replicas` is two behind HAProxy, with Redis and Prometheus.
# Both need the folder ./site, which docs/deployment.md shows how to make.
name: bearings

x-confined: &confined
  user: ${BEARINGS_USER:?set it in .env}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: {driver: local}  # It rotates.

# Without this, Docker would make a missing folder, empty and owned by root.
x-existing: &existing {type: bind, bind: {create_host_path: false}}

x-server: &server
  <<: *confined
  build: ../..
  stop_grace_period: 15s
  volumes:
    - {<<: *existing, source: ./site/models, target: /data/models}
    # The folder rather than its files, so that a revocation is seen without a restart.
    - {<<: *existing, source: ./site/server, target: /run/credentials, read_only: true}

x-replica: &replica
  <<: *server
  profiles: [replicas]
  command:
    - serve
    - --credentials=/run/credentials
    - --redis=redis://redis:6379
    - --redis-password-file=/run/secrets/redis-password
    - --drain-notice-seconds=2
  secrets: [redis-password]
  networks: [default, sessions]
  depends_on: [redis]

services:
  server:
    <<: *server
    profiles: [single]
    command: [serve, --credentials=/run/credentials]
    ports: ["50051:50051", "127.0.0.1:8080:8080"]

  replica-a:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  replica-b:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  redis:
    <<: *confined
    profiles: [replicas]
    image: redis:7.2-alpine
    # The password goes in on standard input, where `ps` and `docker inspect` cannot see it.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        bind 0.0.0.0
        requirepass $$(cat /run/secrets/redis-password)
        save ""
        maxmemory 1gb
        maxmemory-policy volatile-ttl
        END
    secrets: [redis-password]
    networks: [sessions]

  haproxy:
    <<: *confined
    profiles: [replicas]
    image: haproxy:2.8-alpine
    command: [haproxy, -f, /etc/haproxy.cfg]
    stop_signal: SIGTERM  # The image's own would wait for every robot to hang up.
    ulimits: {nofile: 65536}  # Two for each robot. HAProxy takes its limit from this.
    volumes:
      - {<<: *existing, source: ./haproxy.cfg, target: /etc/haproxy.cfg, read_only: true}
    secrets: [authority]
    ports: ["50051:50051"]
    depends_on: [replica-a, replica-b]

  prometheus:
    <<: *confined
    profiles: [replicas]
    image: prom/prometheus:v2.53.4
    entrypoint: [prometheus]
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/var/lib/metrics
      - --web.listen-address=0.0.0.0:9090
    volumes:
      - {<<: *existing, source: ./prometheus.yml, target: /etc/prometheus/prometheus.yml, read_only: true}
      - {<<: *existing, source: ../monitoring/alerts.yml, target: /etc/prometheus/alerts.yml, read_only: true}
      - {<<: *existing, source: ./site/metrics, target: /var/lib/metrics}
    secrets: [authority, prometheus-token]
    ports: ["127.0.0.1:9090:9090"]  # It has no login.

networks:
  sessions: {internal: true}

secrets:
  authority: {file: ./site/server/ca.pem}
  prometheus-token: {file: ./site/clients/prometheus/token}
  redis-password: {file: ./site/redis.password}
