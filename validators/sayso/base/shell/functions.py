"""The shell functions that a rewritten script calls. They keep to POSIX, since `sh` may be dash or bash 3.2.

Where the shell would drop an exit code, it is noted in a numbered file of `$_sayso_notes`, and taken up from there.
"""

FUNCTIONS = r"""
# Unless it is called as `sh`, bash turns `set -e` off inside `$(...)`.
if [ -n "${BASH_VERSION-}" ]; then shopt -s inherit_errexit 2>/dev/null || set -o posix; fi

_sayso_is_strict() { case $- in *e*) return 0 ;; esac; return 1; }

# `set -e` overlooks `a && b` and `! a`, but not a function that returns their exit code.
_sayso_status() { return $?; }

# Note in file $1 how this subshell fails, unless it is with the exit code $2, or by SIGPIPE.
_sayso_watch() {
    set -- "$1" "$2" $?
    if _sayso_is_strict; then trap "_sayso_note \$? $1 $2" EXIT; fi
    return "$3"
}
_sayso_note() {
    case $1 in 0 | 141 | "$3") ;; *) echo "$1" >>"$_sayso_notes/$2" ;; esac
}

# Note in file $1 that the last command failed.
_sayso_keep() {
    set -- $? "$1"
    if _sayso_is_strict; then _sayso_note "$1" "$2" 0; fi
    return "$1"
}

# Note in file $1 that the last command gave no answer: its exit code is over $2, and is not from a signal.
_sayso_asked() {
    set -- $? "$1" "$2"
    if _sayso_is_strict && [ "$1" -gt "$3" ] && [ "$1" -le 127 ]; then _sayso_note "$1" "$2" 0; fi
    return "$1"
}

_sayso_forgive() {
    set -- $?
    _sayso_is_strict || return "$1"
}

# Fail if file $1 has a note.
_sayso_settle() {
    set -- $? "$_sayso_notes/$1"
    [ -s "$2" ] || return "$1"
    read -r _sayso_code <"$2"
    : >"$2"
    echo "sayso: a command in a pipe, in a group or in \$(...) ended with exit code $_sayso_code." >&2
    return "$_sayso_code"
}

# Read on after `head`, so that the writer lives to give its own exit code.
_sayso_drain() {
    set -- $?
    head -c 16000000 >/dev/null 2>&1 || :
    return "$1"
}
"""

JOB_FUNCTIONS = r"""
_sayso_jobs=
_sayso_tasks=
_sayso_killed=
_sayso_awaited=
_sayso_has() { case " $1 " in *" $2 "*) return 0 ;; esac; return 1; }
_sayso_job() { _sayso_jobs="$_sayso_jobs $!"; }
_sayso_task() { _sayso_job; _sayso_tasks="$_sayso_tasks $!"; }
_sayso_subshell() { set -- $?; _sayso_jobs=; return "$1"; }  # it cannot wait for the jobs of its parent

kill() {
    if [ "${1-}" != -0 ]; then _sayso_killed="$_sayso_killed $*"; fi
    command kill "$@"
}

# The shell's own `wait` gives the exit code of one job at most.
wait() {
    case ${1-} in -*) command wait "$@"; return ;; esac
    _sayso_worst=0
    if [ $# = 0 ]; then
        for _sayso_pid in $_sayso_jobs; do
            _sayso_has "$_sayso_awaited" "$_sayso_pid" || _sayso_await "$_sayso_pid"
        done
        command wait
    fi
    for _sayso_pid in "$@"; do _sayso_await "$_sayso_pid"; done
    return $_sayso_worst
}
_sayso_await() {
    _sayso_awaited="$_sayso_awaited $1"
    command wait "$1" && return
    set -- "$1" $?
    # 143 is SIGTERM, as from `pkill` or `kill %1`.
    if [ "$2" != 143 ] && ! _sayso_has "$_sayso_killed" "$1"; then _sayso_worst=$2; fi
}

# A job that is no task and outlasts the script by a second is taken for a server.
_sayso_finish() {
    set -- $?
    _sayso_is_strict || return "$1"
    set +e  # a trap may kill a job that has ended
    _sayso_worst=$1
    _sayso_grace=1
    for _sayso_pid in $_sayso_jobs; do
        if _sayso_has "$_sayso_awaited $_sayso_killed" "$_sayso_pid"; then continue; fi
        if _sayso_has "$_sayso_tasks" "$_sayso_pid"; then _sayso_await "$_sayso_pid"; continue; fi
        if command kill -0 "$_sayso_pid" 2>/dev/null; then sleep $_sayso_grace; _sayso_grace=0; fi
        command kill -0 "$_sayso_pid" 2>/dev/null || _sayso_await "$_sayso_pid"
    done
    return $_sayso_worst
}
"""
