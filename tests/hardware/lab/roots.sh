# shellcheck shell=bash
# What the scripts that make Debian 13 roots share. Source it.
lab=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
checkout=$(realpath "$lab/../../..")

# The packages in debian/control that building and the unit tests need.
build_packages() {
    sed -n '/^Build-Depends:/,/^$/{/<pkg\./d;s/^ \([^ ,]*\).*/\1/p}' "$checkout/debian/control"
}

# Where this machine's apt gets Debian itself.
debian_mirror() {
    # shellcheck disable=SC2016 # the field is apt's
    apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' 'Component: main' |
        awk '!found && $1 ~ /^(bookworm|trixie|forky|sid|(old|un)?stable|testing)$/ &&
             $2 ~ /(\/debian\/?|\.list\/?)$/ {print $2; found = 1}
             END {if (!found) {print "no Debian mirror in the apt sources" >"/dev/stderr"; exit 1}}'
}

# usage: root_version SCRIPT   Changes whenever a root made by SCRIPT would.
root_version() {
    { cat "$1" "$lab/roots.sh" && build_packages; } | sha256sum
}

# usage: root_is_current ROOT SCRIPT
root_is_current() {
    [[ -f $1/.fourfold-root && $(<"$1/.fourfold-root") == "$(root_version "$2")" ]]
}

# usage: root_begin ROOT MMDEBSTRAP_OPTION...   Replaces only what an earlier call left.
root_begin() {
    local root=$1 mirror
    shift
    if [[ -e $root/.fourfold-root ]]; then
        : >"$root/.fourfold-root"
        find "$root" -mindepth 1 -maxdepth 1 ! -name .fourfold-root \
            -exec rm -rf --one-file-system {} +
    elif [[ -e $root && $(ls -A "$root") ]]; then
        echo "$root is in the way: it is not empty, and these scripts did not make it" >&2
        return 1
    fi
    "$checkout/scripts/install-packages" pkg.fourfold.hardware
    mirror=$(debian_mirror)
    mkdir -p "$root"
    : >"$root/.fourfold-root"
    unshare -m mmdebstrap --quiet --variant=apt --skip=check/empty \
        --aptopt='Acquire::Retries "5"' --aptopt='Acquire::Languages "none"' \
        --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
        "$@" trixie "$root" "deb $mirror trixie main"
}

# usage: root_finish ROOT SCRIPT
root_finish() {
    root_version "$2" >"$1/.fourfold-root"
}

# usage: drop_stale_build BUILD ROOT   Make cannot tell that a root's compiler or headers changed.
drop_stale_build() {
    if ! cmp -s "$2/var/lib/dpkg/status" "$1/packages"; then
        rm -rf "$1"
        install -Dm644 "$2/var/lib/dpkg/status" "$1/packages"
    fi
}
