# Sourced by the other scripts. `install FILE` makes .venv and fills it, unless it is up to date.
cd "$(dirname "$0")/.." || exit 1
venv="${ZONEKEEPER_VENV:-.venv}"

find_python() {
    # Not the newest first: outside Linux, chardetng-py has no ready-built package for 3.14.
    for candidate in python3.11 python3.12 python3.13 python3 python3.14 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Zonekeeper needs Python 3.11 or newer: https://www.python.org/downloads/" >&2
    return 1
}

install() {
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit 1
        "$python" -m venv --clear "$venv" || exit 1
    fi
    if ! cmp -s "$1" "$venv/installed-$1"; then
        echo "Installing what Zonekeeper needs. This happens once, and takes a minute."
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$1" || exit 1
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps --editable . || exit 1
        cp "$1" "$venv/installed-$1"
    fi
}
