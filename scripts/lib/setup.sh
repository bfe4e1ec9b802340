# shellcheck shell=bash
# Finds the tools that the scripts need, and installs those that are missing.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath -m -- "${CILC_BUILD_DIR:-$root/build}")
private_sdk=${XDG_DATA_HOME:-$HOME/.local/share}/cilc/dotnet-sdk
export root build DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 MSBUILDDISABLENODEREUSE=1

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages DEBIAN-PACKAGE...
install_packages() {
    command -v dpkg-query >/dev/null || return 0 # On other systems, CMake names what is missing.
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Sets DOTNET to the command of a .NET 10 SDK, and sdk to that SDK's folder.
find_sdk() {
    local candidate pattern=$'.*\n(10\\.[^ ]+) \\[([^\n]+)\\]'
    for candidate in "${DOTNET:-}" "$(command -v dotnet)" "$private_sdk/lib/dotnet/dotnet" "$private_sdk/dotnet"; do
        if [[ -x $candidate && $'\n'$("$candidate" --list-sdks) =~ $pattern ]]; then
            export DOTNET=$candidate sdk=${BASH_REMATCH[2]}/${BASH_REMATCH[1]}
            return 0
        fi
    done
    return 1
}

require_sdk() {
    find_sdk || die "no .NET 10 SDK was found; scripts/build installs one"
}

install_sdk() {
    find_sdk && return
    echo "Installing the .NET 10 SDK in $private_sdk"
    if command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$private_sdk" -c conda-forge 'dotnet-sdk=10'
    else
        install_packages ca-certificates curl
        curl -fsSL https://dot.net/v1/dotnet-install.sh | bash -s -- --channel 10.0 --install-dir "$private_sdk" --no-path
    fi
    require_sdk
    echo "To use this SDK for your own projects, add ${DOTNET%/*} to PATH"
}
