#!/usr/bin/env bash
# Usage: benches/build_time.sh REVISION [RUN_COUNT]
#
# Compares clean debug builds of a crate with one `board!` literal: the working tree with default
# features and with none, against REVISION with default features. Prints the median wall-clock and
# CPU seconds of RUN_COUNT interleaved runs (default 3), and fails if a wall-clock ratio is over its
# limit. Run it on an idle machine.
set -euo pipefail

revision=${1:?usage: benches/build_time.sh REVISION [RUN_COUNT]}
run_count=${2:-3}
repository=$(cd "$(dirname "$0")/.." && pwd)
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT

# create_crate NAME LIBRARY_DIRECTORY DEFAULT_FEATURES
create_crate() {
    local directory=$work_directory/$1
    mkdir -p "$directory/src"
    cat >"$directory/Cargo.toml" <<END
[package]
name = "one-literal"
edition = "2024"

[dependencies]
stamma = { path = "$2", default-features = $3 }
stamma-macros = { path = "$2/macros", default-features = $3 }

[workspace]
END
    echo 'fn main() { println!("{}", stamma_macros::board!(4k3/8/8/8/8/8/8/4K3)); }' >"$directory/src/main.rs"
    cp "$2/Cargo.lock" "$directory"
    cargo fetch --quiet --manifest-path "$directory/Cargo.toml"
}

# measure_build NAME: appends the wall-clock and CPU seconds of one clean build to NAME/times.
measure_build() {
    local directory=$work_directory/$1 TIMEFORMAT='%R %U %S'
    rm -rf "$directory/target"
    { time cargo build --quiet --offline --manifest-path "$directory/Cargo.toml" \
        --target-dir "$directory/target" 2>&3; } 3>&2 2>"$directory/last_time"
    awk '{ print $1, $2 + $3 }' "$directory/last_time" >>"$directory/times"
}

# get_median NAME COLUMN
get_median() {
    cut -d' ' -f"$2" "$work_directory/$1/times" | sort -n | sed -n "$(((run_count + 1) / 2))p"
}

# print_ratios NAME LIMIT_PERCENT: fails if the wall-clock ratio is over LIMIT_PERCENT.
print_ratios() {
    awk -v name="$1" -v limit="$2" -v wall="$(get_median "$1" 1)" -v cpu="$(get_median "$1" 2)" \
        -v base_wall="$(get_median baseline 1)" -v base_cpu="$(get_median baseline 2)" 'BEGIN {
        printf "%-12s wall %5.1f s %4.0f%% (limit %3d%%)   CPU %5.1f s %4.0f%%\n",
            name, wall, 100 * wall / base_wall, limit, cpu, 100 * cpu / base_cpu
        exit (100 * wall / base_wall > limit)
    }'
}

# Cargo builds a registry dependency without incremental state, and a path dependency with it.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0} LC_ALL=C
mkdir "$work_directory/revision"
git -C "$repository" archive "$revision" | tar -x -C "$work_directory/revision"
create_crate baseline "$work_directory/revision" true
create_crate default "$repository" true
create_crate no_features "$repository" false

for ((run = 0; run < run_count; run++)); do
    for name in baseline default no_features; do measure_build $name; done
done

status=0
print_ratios baseline 100
print_ratios default 125 || status=1
print_ratios no_features 55 || status=1
exit $status
