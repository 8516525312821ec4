#!/bin/sh
# Runs once inside the image, after its packages are installed.
set -eu

useradd --create-home --shell /bin/bash --password '*' ansible
echo 'ansible ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/ansible
chmod 0440 /etc/sudoers.d/ansible

# Each host makes its own identity at its first boot.
rm -f /etc/ssh/ssh_host_* /var/lib/dbus/machine-id
: >/etc/machine-id
mkdir -p /etc/ssh/sshd_config.d
cat >/etc/ssh/sshd_config.d/10-lab.conf <<'END'
HostKey /etc/ssh/ssh_host_ed25519_key
AuthorizedKeysFile .ssh/authorized_keys /etc/ssh/authorized_keys/%u
PasswordAuthentication no
END

# These would act on the kernel that the container shares, or wake up in the middle of a measurement.
systemctl mask console-getty.service getty-static.service systemd-binfmt.service systemd-modules-load.service \
    proc-sys-fs-binfmt_misc.automount sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
    sys-fs-fuse-connections.mount dev-hugepages.mount systemd-pstore.service systemd-journald-audit.socket \
    apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service fstrim.timer

# Lab hosts are disposable, so packages are unpacked without fsync and without documentation.
[ -d /etc/dpkg ] || exit 0
rm -f /usr/sbin/policy-rc.d
mkdir -p /usr/share/man/man1
cat >/etc/dpkg/dpkg.cfg.d/lab <<'END'
force-unsafe-io
path-exclude /usr/share/doc/*
path-exclude /usr/share/locale/*
END
