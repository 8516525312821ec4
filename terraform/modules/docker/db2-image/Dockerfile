# IBM's Db2 Community image, plus what makes it a lab host: sshd, Python 3.9 or later, and a user who may sudo.
ARG BASE=icr.io/db2_community/db2:11.5.9.0
FROM ${BASE}
RUN dnf install --assumeyes openssh-server sudo iproute procps-ng python3.11 \
 && dnf clean all \
 && useradd --create-home --uid 2000 --password '*' ansible \
 && echo 'ansible ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/ansible \
 && chmod 0440 /etc/sudoers.d/ansible
