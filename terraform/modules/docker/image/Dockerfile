# A bare lab host. Where no registry answers, mmdebstrap builds the same from packages.txt and prepare.sh.
ARG BASE=debian:12-slim
FROM ${BASE}
COPY install.sh packages.txt prepare.sh /tmp/recipe/
RUN sh /tmp/recipe/install.sh && sh /tmp/recipe/prepare.sh && rm -r /tmp/recipe
