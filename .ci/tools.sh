# What ./test and the scripts in this folder share. One that borrows sets `builds` to a folder of its own.

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Runs an installer when no other is running, as .ci/run has several checks going at once.
alone() {
    if [ -n "${INSTALL_LOCK:-}" ]; then flock "$INSTALL_LOCK" "$@"; else "$@"; fi
}

# Puts conda-forge's packages first on PATH, in a folder of this name.
borrow() {
    prefix=$builds/$1
    shift
    if [ ! -f "$prefix/installed" ]; then
        command -v micromamba >/dev/null || return 1
        alone micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || return 1
        touch "$prefix/installed"
    fi
    PATH=$prefix/bin:$PATH
}

# Installs Debian's packages.
apt_install() {
    command -v apt-get >/dev/null || return 1
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    alone $as_root apt-get update --quiet=2 &&
        alone $as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "$@" >/dev/null
}

# Makes cargo build in this folder with no optimisation, which is quickest. The checks of packages share one folder.
build_unoptimised() {
    export CARGO_TARGET_DIR="$1" CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
}

# Commits a checkout to a new repository, so that what is not yet committed can be installed from git.
snapshot() {
    git init --quiet --bare "$2"
    git -C "$1" --git-dir "$2" --work-tree . add --all
    git -C "$1" --git-dir "$2" --work-tree . -c user.name=ci -c user.email= commit --quiet --no-verify --message snapshot
}

wasm_target=wasm32-unknown-unknown

need_wasm_target() {
    [ -d "$(rustc --print target-libdir --target $wasm_target 2>/dev/null)" ] ||
        alone rustup target add $wasm_target 2>/dev/null ||
        borrow rust rust=1.96 rust-std-$wasm_target=1.96 ||
        fail "this needs Rust with its $wasm_target target. Install Rust from https://rustup.rs and run" \
            "\`rustup target add $wasm_target\`, or put micromamba on PATH."
}

need_node() {
    command -v npm >/dev/null ||
        borrow node nodejs ||
        fail "the check needs Node.js 20.19 or later, with npm. Put it, or micromamba, on PATH."
}

need_python() {
    python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        borrow python python=3.11 ||
        fail "the check needs Python 3.11 or later, with venv. Put it, or micromamba, on PATH."
}

need_chromium() {
    command -v "${CHROMIUM:-chromium}" >/dev/null ||
        apt_install chromium ||
        fail "the check needs Chromium. Put it on PATH, or name it in CHROMIUM."
}
