# shellcheck shell=bash
# Formatting, static checks and shell scripts.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-format-22 clang-tidy-22 shellcheck git llvm-22-dev "${benchmark_needs[@]%%:*}"
files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.sh' .ci/run scripts/{run,sanitize,survey,test} | xargs shellcheck -x
files '*.cpp' '*.hpp' | xargs clang-format-22 --dry-run -Werror
files 'src/*pp' | xargs awk -f .ci/layers.awk docs/architecture.md
# nvcc sets up a host's calls of such a lambda in each file, and a linker may mix two files' copies.
if git grep -n --untracked 'KOKKOS_\(CLASS_\)\?LAMBDA' 'src/*.hpp'; then fail "A header's kernel must be a struct."; fi

[[ -x $cache/python/bin/mypy ]] ||
  micromamba create -q -y -p "$cache/python" -c conda-forge 'ruff=0.14' 'mypy=2' ||
  fail "ruff and mypy come from conda-forge, through micromamba."
"$cache/python/bin/ruff" check --no-cache packaging
"$cache/python/bin/ruff" format --no-cache --check packaging
"$cache/python/bin/mypy" --cache-dir "$work/mypy" --config-file packaging/pyproject.toml packaging

configure_host lint kokkos4 -DReduceX_ENABLE_BENCHMARKS=ON -DReduceX_ENABLE_EXAMPLES=ON \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
emulator=unit_tests/hip_on_cpu
gpu_sources=(src/ReduceX/backend/gpu/vendor/VendorRuntime.cpp tools/trace/GpuMemory.cpp unit_tests/assembly
  unit_tests/engine/TestVisibility.cpp)
settings=$(clang-tidy-22 --version && cat .clang-tidy)

# tidy_one FILE ARGUMENT...: a file that has passed is not checked again until something changes.
tidy_one() {
  REMEMBER_ALSO=$settings$(grep -F "/$1\"," "$work/lint/compile_commands.json") \
    "$remember" clang-tidy-22 --quiet "--extra-arg=-Wp,-MD,$work/lint/${1//\//_}.d" "$@"
}
export -f tidy_one
export settings work remember

# tidy ARGUMENT...: checks the files that standard input names.
tidy() { xargs -P "$jobs" -I {} bash -c 'tidy_one "$@"' _ {} "$@"; }

files '*.cpp' "${gpu_sources[@]/#/:!}" ':!unit_tests/compile_errors' ":!$emulator" | tidy -p "$work/lint"

# The rest are in no compilation database.
hip_config gfx942
files "${gpu_sources[@]}" perf_tests/support/Vendor.cpp "$emulator"/{kokkos,tests}/*.cpp | tidy -- "${gpu_flags[@]}" --cuda-host-only
files "$emulator"/{device,runtime}/*.cpp | tidy -- -std=c++20 -isystem "$cache/hip/usr/include" \
  -D__HIP_PLATFORM_AMD__ -DHIP_ON_CPU_WAVE_SIZE=64 -DHIP_ON_CPU_ARCHITECTURE='"gfx942"'
files "$emulator"/compiler/*.cpp | tidy -- -std=c++20 -isystem "$(llvm-config-22 --includedir)"
