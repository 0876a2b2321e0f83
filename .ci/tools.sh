# What ./test and the scripts in this folder share. One that borrows sets `builds` to a folder of its own.

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Puts conda-forge's packages first on PATH, in a folder of this name.
borrow() {
    prefix=$builds/$1
    shift
    if [ ! -f "$prefix/installed" ]; then
        command -v micromamba >/dev/null || return 1
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || return 1
        touch "$prefix/installed"
    fi
    PATH=$prefix/bin:$PATH
}

# Installs Debian's packages.
apt_install() {
    command -v apt-get >/dev/null || return 1
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update --quiet=2 &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "$@" >/dev/null
}
