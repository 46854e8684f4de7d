#!/usr/bin/env bash
# Throwaway OpenSearch nodes on loopback, for the tests and the benchmark.
set -euo pipefail

usage="Usage: $0 install
       $0 start NAME [SETTING=VALUE...]   start an empty node, and print its URL
       $0 stop NAME                       stop it, and delete its data
       $0 with COMMAND...                 run a command with a node in WORDPRINT_TEST_ENGINE"

version=${OPENSEARCH_VERSION:-3.5.0}
heap=${OPENSEARCH_HEAP:-1g}
# Not under $HOME: OpenSearch refuses to run as root, and no other user may read root's home.
base=${OPENSEARCH_FOLDER:-/tmp/wordprint-opensearch-$UID}
prefix=$base/$version
home=$prefix/libexec/opensearch

fail() {
    echo "$1" >&2
    exit 1
}

install() {
    mkdir -p "$base"
    [[ -O $base ]] || fail "$base belongs to another user: set OPENSEARCH_FOLDER to a folder of your own."
    [[ -d $home/plugins ]] && return
    command -v micromamba >/dev/null || fail "Installing OpenSearch needs micromamba on the PATH."
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "opensearch=$version" >&2
    mkdir -p "$base/nodes" "$home/plugins"
    chmod a+rx "$base" "$base/nodes" "$prefix" "$home/plugins"
}

start() {
    local name=$1 node=$base/nodes/$1 as_user=() settings=("${@:2}")
    install
    stop "$name"
    mkdir -p "$node"/{data,logs,tmp}
    cp -r "$home/config" "$node/config"
    # The stock options write logs and heap dumps into the installation.
    sed -i.stock -E '/logs\/|HeapDump/d' "$node/config/jvm.options"
    [[ ${settings[*]:-} == *discovery.* ]] || settings+=(discovery.type=single-node)
    [[ ${settings[*]} == *transport.port=* ]] || settings+=(transport.port=0)
    if ((UID == 0)); then
        chown -R nobody "$node"
        as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    fi

    OPENSEARCH_JAVA_HOME=$prefix/lib/jvm OPENSEARCH_PATH_CONF=$node/config OPENSEARCH_TMPDIR=$node/tmp \
        OPENSEARCH_JAVA_OPTS="-Xms$heap -Xmx$heap" \
        nice -n 10 "${as_user[@]}" "$home/bin/opensearch" \
        -Enode.name="$name" -Epath.data="$node/data" -Epath.logs="$node/logs" \
        -Enetwork.host=127.0.0.1 -Ehttp.port=0 -Enode.portsfile=true \
        -Ecluster.routing.allocation.disk.threshold_enabled=false \
        "${settings[@]/#/-E}" </dev/null >"$node/output" 2>&1 &
    local pid=$!
    echo $pid >"$node/pid"

    for _ in {1..480}; do
        if [[ -s $node/logs/http.ports ]]; then
            echo "http://$(head -n 1 "$node/logs/http.ports")"
            return
        fi
        kill -0 $pid 2>/dev/null || break
        sleep 0.5
    done
    tail -n 30 "$node/output" >&2
    stop "$name"
    fail "OpenSearch did not start."
}

stop() {
    local node=$base/nodes/$1 pid
    pid=$(cat "$node/pid" 2>/dev/null || true)
    # A stale file may name a number that another process has since taken.
    if [[ $pid && $(ps -ww -o args= -p "$pid") == *"$node/data"* ]]; then
        kill -KILL "$pid"
        while [[ $(ps -o stat= -p "$pid") == [^Z]* ]]; do sleep 0.1; done
    fi
    rm -rf "$node"
}

case ${1:-} in
install) install ;;
start | stop)
    [[ ${2:-} =~ ^[[:alnum:]_-]+$ ]] || fail "$usage"
    "$@"
    ;;
with)
    if [[ -z ${WORDPRINT_TEST_ENGINE:-} ]]; then
        trap 'stop "run-$$"' EXIT
        WORDPRINT_TEST_ENGINE=$(start "run-$$")
        export WORDPRINT_TEST_ENGINE WORDPRINT_TEST_NODES=1
    fi
    "${@:2}"
    ;;
*) fail "$usage" ;;
esac
