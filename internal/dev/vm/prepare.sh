#!/usr/bin/env bash
# Usage: prepare.sh RIG   Unpacks Debian's kernel and the guest's tools in RIG, without
# installing them, and builds v4l2loopback, gpio-sim and the initramfs.
set -euo pipefail
here=$(dirname "$(realpath "$0")") rig=$(realpath -m "$1")
[[ $rig/initrd.cpio -nt $here/prepare.sh && $rig/initrd.cpio -nt $here/guest-init.sh ]] && exit 0

echo "Preparing the guest"
rm -rf "$rig"
mkdir -p "$rig"/{kernel,tools/usr/lib/modules,initrd/{bin,modules}}
cd "$rig"

unpack() { "$here/../scripts/unpack.sh" "$@"; }
abi=$(apt-cache depends linux-image-amd64 | sed -n 's/.*Depends: linux-image-\(.*\)-amd64$/\1/p')
release=$abi-amd64
unpack kernel "linux-image-$release" "linux-headers-$release" "linux-headers-$abi-common" "linux-kbuild-${abi%.*}" \
  v4l2loopback-dkms busybox-static
# udev has to match the installed systemd, whose shared library it loads.
unpack tools kmod "udev=$(dpkg-query -Wf '${Version}' systemd)" v4l-utils libv4l-0 libv4lconvert0 libv4l2rds0 sudo gpiod libgpiod2
for folder in bin sbin lib; do # the guest has a merged /usr
  if [[ -d tools/$folder ]]; then cp -a "tools/$folder" tools/usr/ && rm -r "tools/${folder:?}"; fi
done
ln -s usr/lib tools/lib
ln -sf kmod tools/usr/bin/depmod
ln -sf kmod tools/usr/bin/modprobe

headers=$rig/kernel/usr/src/linux-headers-$release
loopback=$(echo "$rig"/kernel/usr/src/v4l2loopback-*)
sed -i "s# /usr/src/# $rig/kernel/usr/src/#" "$headers/Makefile" # it includes an absolute path
MAKEFLAGS='' make -s -C "$headers" M="$loopback" modules
mv "kernel/lib/modules/$release" tools/usr/lib/modules/
install -D "$loopback/v4l2loopback.ko" "tools/usr/lib/modules/$release/extra/v4l2loopback.ko"
# Debian's kernel lacks gpio-sim, and the irq_sim that it needs.
source=linux-source-${abi%.*}
unpack kernel "$source"
mkdir gpio
tar -xJf "kernel/usr/src/$source.tar.xz" -C gpio --strip-components=3 --occurrence=1 "$source"/{drivers/gpio/{gpio-sim.c,gpiolib.h},kernel/irq/irq_sim.c}
sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' gpio/irq_sim.c # irq_to_desc is not exported
printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n' >>gpio/irq_sim.c
echo 'obj-m := gpio-sim.o irq_sim.o' >gpio/Kbuild
MAKEFLAGS='' make -s -C "$headers" M="$rig/gpio" modules
install gpio/*.ko "tools/usr/lib/modules/$release/extra"
tools/usr/bin/depmod -b tools "$release"
cp "kernel/boot/vmlinuz-$release" vmlinuz

# The initramfs is busybox, and the modules that mount 9p, overlay and ext4, in the order to load them.
cp kernel/bin/busybox initrd/bin/
install "$here/guest-init.sh" initrd/init
tools/usr/bin/modprobe -d tools -S "$release" -a --show-depends virtio_pci 9pnet_virtio 9p overlay virtio_blk crc32c_generic ext4 |
  awk '$1 == "insmod" && !seen[$2]++ {print $2}' |
  while read -r module; do cp "$module" initrd/modules/ && basename "$module"; done >initrd/order
(cd initrd && find . | cpio --quiet -o -H newc) >initrd.new
mv initrd.new initrd.cpio
