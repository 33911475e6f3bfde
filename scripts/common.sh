# Sourced by the other scripts. `install EXTRA...` makes the environment, and sets $bin to its commands.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

install() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        # A Python that was asked for by name is never passed over for another.
        python=${PYTHON:-$python}
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/install.py" "$@"
            bin="$root/.venv/bin"
            [ -d "$bin" ] || bin="$root/.venv/Scripts"
            return
        fi
    done
    if [ -n "${PYTHON:-}" ]; then
        echo "The variable PYTHON ($PYTHON) is not Python 3.11 or newer. Correct it, or unset it." >&2
    else
        echo "Starwatch needs Python 3.11 or newer. Install it, or name it in the variable PYTHON." >&2
    fi
    exit 78
}
