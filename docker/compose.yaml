# One Elasticsearch node, and wordprint beside it. See docs/elasticsearch.md.
name: wordprint

services:
  elasticsearch:
    image: elasticsearch:${ELASTICSEARCH_VERSION:-9.1.3}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      # No TLS, as the port is open to this machine alone.
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${WORDPRINT_ENGINE_PASSWORD:?choose a password of six characters or more}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - indices:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          curl --fail --silent --user "elastic:$$ELASTIC_PASSWORD"
          "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      retries: 12
      start_period: 60s
    restart: unless-stopped

  wordprint:
    profiles: [command]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      WORDPRINT_ENGINE: http://elasticsearch:9200/speakers
      WORDPRINT_ENGINE_PASSWORD: ${WORDPRINT_ENGINE_PASSWORD}
    volumes:
      - archive:/archive
    depends_on:
      elasticsearch:
        condition: service_healthy

volumes:
  indices:
  archive:
