# shellcheck shell=bash
# Sourced by the other scripts, which then stop at the first failure and run from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        command -v sudo >/dev/null || die "This needs root or sudo: $*"
        sudo "$@"
    fi
}

# Whether a package is installed, or can be.
is_available() {
    is_installed "$1" && return
    command -v apt-get >/dev/null || return
    refresh_package_lists
    [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

# Once for a script and those that it goes on to run.
refresh_package_lists() {
    [[ -v VERNIER_LISTS_ARE_FRESH ]] || as_root apt-get update -qq
    export VERNIER_LISTS_ARE_FRESH=1
}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; assuming that this system has its equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    refresh_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# usage: install_from_conda FOLDER PACKAGE      into build/FOLDER, if it is not there yet; fails without micromamba
install_from_conda() {
    [[ -d build/$1/conda-meta ]] && return
    command -v micromamba >/dev/null && micromamba create --quiet --yes --prefix "$PWD/build/$1" --channel conda-forge "$2"
}

die() {
    echo "$*" >&2
    exit 1
}

# Tracked or new, but not ignored.
files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# What the library alone needs, beside a compiler.
# shellcheck disable=SC2034
library_packages=(cmake ninja-build glslang-tools spirv-cross spirv-headers spirv-tools libgles-dev libvulkan-dev)
# shellcheck disable=SC2034
windows_packages=(g++-mingw-w64-x86-64-posix wine wine64 xauth xvfb)

# What the program, the layer and the tests need.
install_build_packages() {
    install_packages g++ "${library_packages[@]}" mesa-vulkan-drivers \
        libb64-dev libcli11-dev libexif-dev libfmt-dev libglm-dev libgmock-dev libgtest-dev libimath-dev libjpeg-dev \
        liblcms2-dev libopenexr-dev libpng-dev libstb-dev libtinygltf-dev libxxhash-dev libtomlplusplus-dev nlohmann-json3-dev \
        python3-glad libegl1 libegl-mesa0 libgl1-mesa-dri \
        fonts-roboto-unhinted libimgui-dev libsdl2-dev libx11-dev libxcb1-dev pkgconf

    # Debian 12's glslang has no cooperative matrices. Without them, neural has its portable forms alone.
    local glslang_version
    glslang_version=$(glslangValidator --version | grep -oP 'Glslang Version: (\d+:)?\K\d+')
    if ((glslang_version < 13)) && ! install_from_conda glslang glslang; then
        echo "For neural's cooperative matrices, install glslang 13 or later, or micromamba so that this script can." >&2
    fi
}

# Puts the .NET SDK on the path, or fails.
find_dotnet() {
    PATH=$PATH:$PWD/build/dotnet/lib/dotnet
    command -v dotnet >/dev/null || install_from_conda dotnet dotnet-sdk=10
}

# usage: build_preset PRESET [OPTION FOR cmake --build...]
build_preset() {
    cmake --preset "$1" --log-level=WARNING
    cmake --build --preset "$@"
}

# Wine reaches Vulkan through its X11 driver. It would offer to download .NET and a browser.
in_wine() {
    WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;${WINEDLLOVERRIDES-}" \
        xvfb-run --auto-servernum wine "$@"
}

dll_exports() {
    x86_64-w64-mingw32-objdump -p "$1" | sed -n '/Ordinal\/Name Pointer/,/^$/s/.*\[ *[0-9]*\] //p'
}

# usage: run_checks "NAME..." [NAME...]      calls check_NAME for the names given, or else for all
run_checks() {
    local name names=("${@:2}")
    (($# > 1)) || read -ra names <<<"$1"
    for name in "${names[@]}"; do
        [[ " $1 " == *" $name "* ]] || die "There is no \"$name\". Name any of: $1."
    done
    for name in "${names[@]}"; do
        "check_$name"
        echo "$name passed."
    done
}

# usage: public_functions [HEADER...]      sorted; the default is the headers of the core
public_functions() (
    (($# > 0)) || set -- auto custom dynamic_resolution gles pacing pass_list vernier vulkan
    cd include/vernier
    grep -ohP '^VNR_API [^(]*\Kvnr_\w+(?=\()' "${@/%/.h}" | sort
)
