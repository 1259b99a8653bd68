# Untried: written with no Docker engine at hand. Put POSTGRES_PASSWORD and TIERONE_API_KEY in a file named .env,
# with any other setting, such as GROQ_API_KEY.
x-tierone: &tierone
  build: .
  restart: unless-stopped
  stop_grace_period: 40s
  env_file: .env
  environment:
    TIERONE_DATABASE_URL: postgresql://tierone:${POSTGRES_PASSWORD:?}@postgres/tierone
    TIERONE_CHROMA_URL: http://chroma:8000
    TIERONE_API_KEY: ${TIERONE_API_KEY:?}
  depends_on:
    postgres: { condition: service_healthy }
    chroma: { condition: service_started }

services:
  server:
    <<: *tierone
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *tierone
    command: [worker]
  postgres:
    image: postgres:17
    command: [postgres, -N, "200"]
    restart: unless-stopped
    environment:
      POSTGRES_USER: tierone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tierone]
      interval: 2s
      retries: 30
  chroma:
    image: chromadb/chroma:1.5.9
    restart: unless-stopped
    volumes: ["chroma:/data"]

volumes:
  postgres:
  chroma:
