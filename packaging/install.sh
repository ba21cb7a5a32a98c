#!/bin/sh
# Installs fgd and fgd-mcp into FGD_INSTALL_DIR, by default ~/.local/bin, and changes nothing else.
# FGD_DOWNLOAD_URL names another place that holds the release's files.
set -eu

checksums='
@CHECKSUMS@
'

fail() {
    echo "fgd: $1" >&2
    exit 1
}

this_system() {
    case $(uname -m) in
        x86_64 | amd64) processor=x86_64 ;;
        aarch64 | arm64) processor=aarch64 ;;
        *) processor=$(uname -m) ;;
    esac
    if [ "$(uname -s)" = Darwin ]; then
        echo "$processor-apple-darwin"
    elif [ "$(uname -s)" != Linux ]; then
        echo "$processor-$(uname -s)"
    elif getconf GNU_LIBC_VERSION >/dev/null 2>&1; then
        echo "$processor-unknown-linux-gnu"
    else
        echo "$processor-unknown-linux-musl"
    fi
}

download() {
    if command -v curl >/dev/null; then curl -fsSL "$1"; else wget -qO- "$1"; fi
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# In a function, so that a download of this script that is cut short does nothing.
main() {
    target=$(this_system)
    expected=$(echo "$checksums" | sed -n "s/^$target=//p")
    [ -n "$expected" ] || fail "this release has no build for $target. Install from source."
    name=fgd-@VERSION@-$target
    url=${FGD_DOWNLOAD_URL:-@DOWNLOADS@}/$name.tar.gz
    folder=${FGD_INSTALL_DIR:-$HOME/.local/bin}
    mkdir -p "$folder"
    # Beside the programs, so that each is replaced in one step, even while it runs.
    stage=$(mktemp -d "$folder/.fgd-XXXXXX")
    trap 'rm -rf "$stage"' EXIT
    download "$url" >"$stage/archive" || fail "cannot download $url"
    [ "$(sha256 <"$stage/archive")" = "$expected" ] || fail "$url does not match its checksum. Nothing was installed."
    tar -xzf "$stage/archive" -C "$stage"
    mv -f "$stage/$name/fgd" "$stage/$name/fgd-mcp" "$folder"
    echo "Installed fgd @VERSION@ in $folder. Next: fgd setup"
    case :$PATH: in
        *:"$folder":*) ;;
        *) echo "That folder is not on your PATH." ;;
    esac
}

main
