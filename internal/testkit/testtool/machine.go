package testtool

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// unpackPackages merges /bin and /lib into /usr, so that the paths are the same
// for every release of Debian.
const unpackPackages = `
mkdir -p out/usr/bin out/usr/sbin out/usr/lib out/usr/lib64
ln -s usr/bin usr/sbin usr/lib usr/lib64 out/
for package in ./*.deb; do
	dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C out
done
`

// installQEMU unpacks the emulator with the libraries that this machine lacks.
const installQEMU = `set -e
apt-get download $(apt-get install --simulate --no-install-recommends qemu-system-x86 | awk '/^Inst/ {print $2}')
` + unpackPackages + `
cat > out/qemu <<'END'
#!/bin/sh
usr=$(dirname "$0")/usr
export LD_LIBRARY_PATH="$usr/lib/x86_64-linux-gnu" QEMU_MODULE_DIR="$usr/lib/x86_64-linux-gnu/qemu"
exec "$usr/bin/qemu-system-x86_64" -L "$usr/share/qemu" -L "$usr/share/seabios" "$@"
END
chmod +x out/qemu
`

const installGuest = `set -e
kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ {print $2}')
apt-get download "$kernel" containerd runc containernetworking-plugins busybox-static libseccomp2 libc6
` + unpackPackages + `
mv out/boot/vmlinuz-* out/boot/vmlinuz
`

// QEMU returns the emulator from PATH, or else from Debian's packages.
func QEMU() (string, error) {
	if path, err := exec.LookPath("qemu-system-x86_64"); err == nil {
		return path, nil
	}
	dir, err := installFromDebian("qemu", installQEMU)
	return filepath.Join(dir, "qemu"), err
}

// GuestFiles returns a directory with Debian's kernel, container runtime and
// busybox, unpacked for an emulated machine.
func GuestFiles() (string, error) { return installFromDebian("guest", installGuest) }

func installFromDebian(name, script string) (string, error) {
	installing.Lock()
	defer installing.Unlock()
	dir := filepath.Join(CacheDir(), name)
	if exists(dir) {
		return dir, nil
	}
	if err := install(dir, script); err != nil {
		return "", fmt.Errorf("cannot install %s, which needs Debian on amd64 and a recent apt-get update: %w", name, err)
	}
	return dir, nil
}
