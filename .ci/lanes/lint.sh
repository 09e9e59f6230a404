# shellcheck shell=bash
# Formatting, static checks and shell scripts.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-format-22 clang-tidy-22 shellcheck git "${benchmark_needs[@]%%:*}"
files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.sh' .ci/run scripts/{run,sanitize,test} | xargs shellcheck -x
files '*.cpp' '*.hpp' | xargs clang-format-22 --dry-run -Werror
files 'src/*pp' | xargs awk -f .ci/layers.awk

[[ -x $cache/python/bin/mypy ]] ||
  micromamba create -q -y -p "$cache/python" -c conda-forge 'ruff=0.14' 'mypy=2' ||
  fail "ruff and mypy come from conda-forge, through micromamba."
"$cache/python/bin/ruff" check --no-cache packaging
"$cache/python/bin/ruff" format --no-cache --check packaging
"$cache/python/bin/mypy" --cache-dir "$work/mypy" --config-file packaging/pyproject.toml packaging

configure_host lint kokkos4 -DReduceX_ENABLE_BENCHMARKS=ON -DReduceX_ENABLE_EXAMPLES=ON \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
gpu_sources=(src/ReduceX/engine/gpu/vendor/Runtime.cpp unit_tests/assembly/Kernels.cpp)
files '*.cpp' "${gpu_sources[@]/#/:!}" ':!unit_tests/compile_errors' |
  xargs -P "$jobs" -n 1 clang-tidy-22 --quiet -p "$work/lint"

hip_config gfx942
printf '%s\n' "${gpu_sources[@]}" perf_tests/support/Vendor.cpp |
  xargs -P "$jobs" -I {} clang-tidy-22 --quiet {} -- "${gpu_flags[@]}" --cuda-host-only
