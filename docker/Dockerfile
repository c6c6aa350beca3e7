# From the repository's root: docker build -f docker/Dockerfile -t fontbake .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts scripts
RUN scripts/install-packages build deb
COPY . .
RUN make deb

FROM ${BASE}
COPY --from=build /src/build/fontbake_*.deb /tmp/
# The certificates are for a bucket behind HTTPS, and curl is for the health check.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        /tmp/fontbake_*.deb ca-certificates curl \
    && apt-get clean \
    && rm -rf /tmp/fontbake_*.deb /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 700 /data

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# On this address the daemon does not start without FONTBAKE_TOKENS or FONTBAKE_NO_AUTH.
ENV FONTBAKE_LISTEN=0.0.0.0:8080 FONTBAKE_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD curl -sS --fail-with-body --noproxy '*' "http://127.0.0.1:${FONTBAKE_LISTEN##*:}/readyz" || exit 1
ENTRYPOINT ["fontbaked"]
