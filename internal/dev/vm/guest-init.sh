#!/bin/busybox sh
# shellcheck shell=dash
# The guest's /init. Its root is a tmpfs with a fresh /etc, and its /usr is the
# unpacked tools over the host's /usr, with writes kept apart. Then systemd becomes process 1.
set -e
/bin/busybox --install -s /bin
while read -r module; do insmod "/modules/$module"; done </order
mkdir -p /dev /new /host
mount -t devtmpfs dev /dev
mount -t tmpfs -o mode=755 root /new
cd /new
mkdir -p home usr rig src out etc/alternatives dev proc sys run tmp var root

options=trans=virtio,version=9p2000.L,msize=512000
mount -t 9p -o $options,ro,cache=loose usr /host
mount -t 9p -o $options,ro,cache=loose rig rig
mount -t 9p -o $options,ro,cache=loose src src
mount -t 9p -o $options,ro,cache=loose alternatives etc/alternatives # the links to BLAS and LAPACK
mount -t 9p -o $options out out
mount -t ext4 /dev/vda var # systemd-creds refuses a host key on tmpfs
mkdir var/.usr var/.work
mount -t overlay -o lowerdir=/new/rig/tools/usr:/host,upperdir=/new/var/.usr,workdir=/new/var/.work usr usr
for folder in bin sbin lib lib64; do ln -s usr/$folder $folder; done
cp -a out/etc/. etc/
exec switch_root /new /usr/lib/systemd/systemd
