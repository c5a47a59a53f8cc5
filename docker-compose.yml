# Run `mvn install` first, then `docker compose up -d --scale hz=2`. docs/docker.md is the walk-through.

x-jetlane: &jetlane
  image: jetlane:0.1.0
  pull_policy: never
  security_opt: ["no-new-privileges:true"]
  # The signing secret and the tokens, made at first start.
  volumes: ["jetlane-keys:/var/lib/jetlane"]

x-addresses: &addresses
  JETLANE_KAFKA: redpanda:9092
  JETLANE_SCHEMA_REGISTRY: http://redpanda:8081
  JETLANE_CLUSTER: hz

x-client: &client
  <<: *jetlane
  mem_limit: 384m
  environment:
    JETLANE_URL: http://gateway:8888
    JETLANE_JAVA_OPTS: -Xmx192m

# A profile keeps these out of `up`. They have no depends_on, so `run` never starts or scales anything else.
x-one-off: &one-off
  <<: *client
  profiles: [tools]

# Root only reads the token; the command itself runs as the owner of this folder.
x-one-off-in-this-folder: &one-off-in-this-folder
  <<: *one-off
  user: "0:0"
  entrypoint: [as-folder-owner, jetlane]
  working_dir: /host
  volumes: ["jetlane-keys:/var/lib/jetlane:ro", ".:/host"]

services:
  redpanda:
    image: redpandadata/redpanda:v26.2.7
    command:
      - redpanda
      - start
      - --kafka-addr=internal://0.0.0.0:9092,external://0.0.0.0:19092
      - --advertise-kafka-addr=internal://redpanda:9092,external://127.0.0.1:9092
      - --schema-registry-addr=0.0.0.0:8081
      - --rpc-addr=redpanda:33145
      - --advertise-rpc-addr=redpanda:33145
      - --smp=1
      - --memory=1G
      # This mode, which the image also takes by default, fits a laptop but skips fsync unless told as below.
      - --mode=dev-container
      - --unsafe-bypass-fsync=false
      - --set
      - redpanda.write_caching_default=false
      - --set
      - redpanda.enable_metrics_reporter=false
      # For topics that your own producers create.
      - --set
      - redpanda.default_topic_partitions=4
      # Each partition reserves this much disk ahead, 32 MiB by default.
      - --set
      - redpanda.segment_fallocation_step=1048576
      # Views commit all the time. By default the transaction log has 50 partitions and keeps a week in 1 GiB segments.
      # It must keep its records for at least as long as an idle transactional id lasts: here, two hours.
      - --set
      - redpanda.transaction_coordinator_partitions=4
      - --set
      - redpanda.transaction_coordinator_log_segment_size=33554432
      - --set
      - redpanda.transaction_coordinator_delete_retention_ms=7200000
      - --set
      - redpanda.transactional_id_expiration_ms=7200000
    # Redpanda allows one partition for every five open files, and Docker may allow only 1,024 files.
    ulimits:
      nofile: {soft: 65535, hard: 65535}
    ports: ["127.0.0.1:9092:19092", "127.0.0.1:8081:8081"]
    volumes: ["redpanda-data:/var/lib/redpanda/data"]
    mem_limit: 1280m
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, "rpk cluster health | grep -q 'Healthy:.*true'"]
      interval: 3s
      timeout: 10s
      retries: 40

  hz:
    <<: *jetlane
    # The one service that builds the image.
    build: .
    pull_policy: build
    entrypoint: [sh, -c]
    command: ['exec jetlane member --bind "$$(hostname)"']
    environment:
      <<: *addresses
      JETLANE_JAVA_OPTS: -Xmx512m
    deploy:
      replicas: 2
    mem_limit: 1g
    restart: unless-stopped
    stop_grace_period: 60s
    depends_on:
      redpanda: {condition: service_healthy}
    healthcheck:
      test: [CMD, healthy, member]
      interval: 3s
      timeout: 5s
      retries: 60

  gateway:
    <<: *jetlane
    command: [gateway]
    environment:
      <<: *addresses
      JETLANE_BIND: 0.0.0.0
      # Each is off while it is empty.
      JETLANE_CORS_ORIGIN: ${JETLANE_CORS_ORIGIN:-}
      JETLANE_OIDC_ISSUER: ${JETLANE_OIDC_ISSUER:-}
      JETLANE_OIDC_AUDIENCE: ${JETLANE_OIDC_AUDIENCE:-}
      JETLANE_JAVA_OPTS: -Xmx384m
    ports: ["127.0.0.1:8888:8888"]
    mem_limit: 768m
    restart: unless-stopped
    stop_grace_period: 60s
    depends_on:
      hz: {condition: service_healthy}
    healthcheck:
      test: [CMD, healthy, gateway]
      interval: 3s
      timeout: 5s
      retries: 60

  # With --once, a later `up` changes no route and brings back nothing that was undeployed.
  applications:
    <<: *client
    command:
      - deploy
      - --once
      - applications/telemetry-pipeline.jar
      - applications/status-service-v1.jar
      - applications/shop-pipeline.jar
      - applications/quotes-pipeline.jar
    depends_on:
      gateway: {condition: service_healthy}

  simulator:
    <<: *jetlane
    command: [simulate]
    environment:
      <<: *addresses
      JETLANE_JAVA_OPTS: -Xmx128m
    volumes: []
    mem_limit: 384m
    restart: unless-stopped
    depends_on:
      applications: {condition: service_completed_successfully}

  management-center:
    image: hazelcast/management-center:5.10.0
    environment:
      MC_DEFAULT_CLUSTER: jetlane
      MC_DEFAULT_CLUSTER_MEMBERS: hz
      # No sign-in. A container that starts again is configured already, which is no reason to stop.
      MC_INIT_CMD: ./bin/mc-conf.sh dev-mode configure || true
      MC_PHONE_HOME_ENABLED: "false"
      # Its heap would otherwise take 80% of the container, and leave too little for the rest of the JVM.
      CONTAINER_SUPPORT: "false"
      MIN_HEAP_SIZE: 256m
      MAX_HEAP_SIZE: 512m
      JAVA_OPTS: -Dhazelcast.mc.phone.home.enabled=false
    ports: ["127.0.0.1:8080:8080"]
    mem_limit: 1g
    restart: unless-stopped
    depends_on:
      hz: {condition: service_healthy}

  redpanda-console:
    image: redpandadata/console:v3.15.0
    environment:
      KAFKA_BROKERS: redpanda:9092
      SCHEMAREGISTRY_ENABLED: "true"
      SCHEMAREGISTRY_URLS: http://redpanda:8081
      ANALYTICS_ENABLED: "false"
    ports: ["127.0.0.1:8000:8080"]
    mem_limit: 256m
    restart: unless-stopped
    depends_on:
      redpanda: {condition: service_healthy}

  locust:
    image: locustio/locust:2.12.1
    command: [--locustfile, /mnt/locust/locustfile.py, --host, "http://gateway:8888", --users, "50", --spawn-rate, "10"]
    # The owner of the data token, with which Locust looks up serial numbers and profiles.
    user: "10001:10001"
    environment:
      JETLANE_DATA: /var/lib/jetlane
    volumes: ["jetlane-keys:/var/lib/jetlane:ro", "./loadtest/locustfile.py:/mnt/locust/locustfile.py:ro"]
    working_dir: /tmp
    ports: ["127.0.0.1:8089:8089"]
    mem_limit: 256m
    restart: unless-stopped
    depends_on:
      applications: {condition: service_completed_successfully}

  submit-status-service-job-2:
    <<: *one-off
    command: [deploy, applications/status-service-v2.jar]

  dump-routing-config:
    <<: *one-off-in-this-folder
    command: [routes, dump, --output, routes.json]

  load-routing-config:
    <<: *one-off-in-this-folder
    command: [routes, load, routes.json]

  load-routing-config-2:
    <<: *one-off
    command: [routes, load, docker/routes-v2.json]

  # Any other command: docker compose run --rm jetlane status
  jetlane:
    <<: *one-off-in-this-folder
    command: [status]

volumes:
  redpanda-data:
  jetlane-keys:
