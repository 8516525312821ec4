#!/bin/sh
# A lab host's first process: prepares an unprivileged container for systemd.
set -eu

# Only the keys that belong to this container's own namespaces become writable.
for path in /proc/sys/net /proc/sys/kernel/sem /proc/sys/kernel/shm* /proc/sys/kernel/msg*; do
    mount --bind "$path" "$path"
    mount -o remount,bind,rw "$path"
done

# The cgroup namespace is private, so this shows the container's own subtree.
umount --recursive /sys/fs/cgroup
mount -t cgroup2 none /sys/fs/cgroup

# Root cannot raise a hard limit here, so a limit on Ansible's own session would cap every session opened from it.
echo 'ansible -' >/etc/security/limits.d/00-lab.conf

mkdir -p /etc/ssh/authorized_keys
printf '%s\n' "$AUTHORIZED_KEY" >/etc/ssh/authorized_keys/ansible
[ -e /etc/ssh/ssh_host_ed25519_key ] || ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key

exec /sbin/init
