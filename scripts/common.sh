# shellcheck shell=bash
# Sourced by the other scripts, which then stop at the first failure and run from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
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

# usage: build_preset PRESET [OPTION FOR cmake --build...]
build_preset() {
    cmake --preset "$1" --log-level=WARNING
    cmake --build --preset "$@"
}

# The names that a shared library is to export, sorted. Dumps are a library of their own.
public_functions() {
    cat include/vernier/*.h | grep -oP '^VNR_API [^(]*\Kvnr_\w+(?=\()' | grep -v '^vnr_\(dump\|presenter\|vendor\)_' | sort
}
