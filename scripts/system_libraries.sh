#!/bin/sh
# Install the Debian or Ubuntu packages that `make run` or `make test` needs, or print the line that does.
set -eu

# Open3D and its software renderers.
packages="libusb-1.0-0 libgomp1 libegl1 libgl1 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers"
"${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null || packages="$packages python3-venv"
[ "$1" = run ] || packages="$packages xvfb xdotool gcc libc6-dev"

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If something is missing, install your system's equivalents of: $packages"
    exit 0
fi

missing=""
for package in $packages; do
    dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q "ok installed" ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root="env"
elif sudo -n true 2>/dev/null; then
    as_root="sudo env"
else
    printf 'System libraries are missing. Type this, then try again:\n\n    sudo apt-get install%s\n\n' "$missing"
    exit 1
fi
echo "Installing system libraries:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
