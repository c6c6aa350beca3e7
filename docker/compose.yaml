# One node on this machine's loopback. docs/operations/install.md says how to make secrets/tokens.
services:
  fontbake:
    image: fontbake
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - 127.0.0.1:8080:8080
    environment:
      FONTBAKE_TOKENS: /run/secrets/tokens
      # The daemon counts the machine's cores, whatever the container's share. These two fit mem_limit.
      FONTBAKE_WORKERS: "2"
      FONTBAKE_JOB_MEMORY: 1G
    secrets:
      - tokens
    volumes:
      - data:/data
    restart: unless-stopped
    # The daemon takes up to 8 seconds to let bakes and replies end.
    stop_grace_period: 20s
    mem_limit: 5g
    pids_limit: 4096
    read_only: true
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

secrets:
  tokens:
    file: ./secrets/tokens

volumes:
  data:
