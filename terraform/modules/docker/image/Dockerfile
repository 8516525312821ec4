# A bare lab host. Where no registry answers, mmdebstrap builds the same from packages.txt and prepare.sh.
FROM debian:12-slim
COPY packages.txt prepare.sh /tmp/
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/packages.txt apt-get install --yes --no-install-recommends \
 && sh /tmp/prepare.sh \
 && rm -rf /tmp/packages.txt /tmp/prepare.sh /var/lib/apt/lists/*
