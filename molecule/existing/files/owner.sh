#!/bin/sh
# What both hosts' owner did.
set -eu
printf '# Set by hand\r\nnet.ipv4.tcp_fin_timeout=45\r\n' >/etc/sysctl.d/zzz-owner.conf
sysctl -q -p /etc/sysctl.d/zzz-owner.conf
sysctl -q -w net.ipv4.tcp_keepalive_time=999
echo '* soft nofile 2048' >>/etc/security/limits.conf

# An operator who needs a password for sudo, and a terminal.
useradd --create-home --shell /bin/sh tuner
echo 'tuner:only-for-this-test' | chpasswd
echo 'tuner ALL=(ALL) ALL' >/etc/sudoers.d/tuner
cp /etc/ssh/authorized_keys/ansible /etc/ssh/authorized_keys/tuner
touch /root/owner.done
