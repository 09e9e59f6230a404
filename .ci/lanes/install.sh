# shellcheck shell=bash
# A user's project, with ReduceX got in each of five ways, and what CMake says when it cannot be.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

provide git:git gfortran:gfortran pkgconf:pkg-config ninja-build:ninja "${solver_needs[@]}"
configure -DCMAKE_INSTALL_LIBDIR=lib -DReduceX_ENABLE_MPI=ON -DReduceX_ENABLE_SPARSE=ON
cmake --build "$build" --target reducex_mpi reducex_trace reducex-compare > /dev/null
out=$work/install
rm -rf "$out"
mkdir -p "$out"/{alone,archive,repository}

cmake --install "$build" --prefix "$out/prefix" > /dev/null
mv "$out/prefix" "$out/moved"
unit_tests/trace/logs.sh "$out/moved/lib/libreducex_trace.so" "$out/moved/bin/reducex-compare"
[[ -e $out/moved/lib/libreducex_trace.so ]] || fail "The trace tool is not installed."
! ldd "$out/moved/lib/libreducex_trace.so" | grep -i kokkos || fail "The trace tool links Kokkos."
cpack --config "$build/CPackConfig.cmake" -B "$out" > /dev/null
tar -xf "$out"/ReduceX-*.tar.gz -C "$out/archive" --strip-components=1
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$out/repository"
git -C "$out/repository" init -q -b main
git -C "$out/repository" add -A
git -C "$out/repository" -c user.name=ci -c user.email=ci@example.invalid commit -q -m "The working tree"

export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self
warnings=(-Wall -Wextra -Wpedantic -Werror)
# consume NAME OPTION...
consume() {
  local folder=$out/$1 flags
  cmake -S unit_tests/consumer -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CXX_FLAGS="${warnings[*]}" "${@:2}" > /dev/null
  cmake --build "$folder" --target consumer first_sum -- --quiet
  [[ $("$folder/first_sum") == *"= 1" ]] || fail "The first sum is wrong."
  "$folder/consumer"
  flags=$(grep '"command".*Consumer[.]cpp' "$folder/compile_commands.json")
  ! grep -E ' -(W|f|m|O|DREDUCEX)' <<< "${flags/${warnings[*]}/}" || fail "A flag of ReduceX reached a user's file."
  echo "$1: the consumer ran"
}
consume moved-prefix -DReduceX_ROOT="$out/moved" '-DCOMPONENTS=Mpi;Sparse' '-DCHECKS=plugins;languages'
consume cpack -DReduceX_ROOT="$out/archive"
consume subdirectory -DREDUCEX_SOURCE="$root" '-DCOMPONENTS=Mpi;Sparse'
consume fetch-content -DREDUCEX_GIT_URL="file://$out/repository" -DBUILD_SHARED_LIBS=ON \
  -DCOMPONENTS=Mpi -DCHECKS=plugins

# As a Makefile would.
export PKG_CONFIG_PATH=$out/moved/lib/pkgconfig
read -ra flags <<< "$(pkg-config --variable=strict_fp reducex) $(pkg-config --cflags --libs reducex)"
"${CXX:-c++}" -std=c++17 unit_tests/consumer/FirstSum.cpp "${flags[@]}" -isystem /usr/include/trilinos -ltrilinos_kokkoscore \
  -o "$out/first_sum"
[[ $("$out/first_sum") == *"= 1" ]] || fail "The first sum is wrong with pkg-config's flags."

# Plugins that were closed, with a static ReduceX and with a shared one, and StrictFp in each language.
cmake --build "$out/moved-prefix" --target check_plugins check_languages -- --quiet
cmake --build "$out/fetch-content" --target check_plugins -- --quiet

# nvcc_flags KOKKOS_LANGUAGE: the flags against fusing of a C++, a C and a Fortran file, in turn.
nvcc_flags() {
  cmake -S unit_tests/consumer/nvcc_flags -B "$out/nvcc-flags" -DKokkos_COMPILE_LANGUAGE="$1" > /dev/null
  grep '"command"' "$out/nvcc-flags/compile_commands.json" | grep -oE -- '-ffp-contract=off|--fmad=false' | xargs
}
unfused=-ffp-contract=off
[[ $(nvcc_flags CXX) == "$unfused --fmad=false $unfused $unfused" && $(nvcc_flags CUDA) == "$unfused $unfused $unfused" ]] ||
  fail "nvcc's flag must reach exactly the files that nvcc compiles."

# refuses WORDS SOURCE OPTION...
refuses() {
  local output
  rm -rf "$out/refused"
  ! output=$(cmake -S "$2" -B "$out/refused" "${@:3}" 2>&1) || fail "CMake accepted ${*:3}."
  [[ $(tr -s ' \n' ' ' <<< "$output") == *"$1"* ]] || fail "CMake did not say \"$1\", but: $output"
}
for version in 4.1.0 4.6.0 5.3.0; do
  mkdir "$out/kokkos-$version"
  printf '%s\n' "add_library(Kokkos::kokkos INTERFACE IMPORTED)" "set(Kokkos_VERSION $version)" > "$out/kokkos-$version/KokkosConfig.cmake"
done
refuses "Set Kokkos_ROOT to its install prefix" . -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON
refuses "but found 4.1.0" . -DKokkos_DIR="$out/kokkos-4.1.0"
refuses "has been tested with Kokkos up to 5.2, and this is 5.3.0" . -DKokkos_DIR="$out/kokkos-5.3.0" -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON
refuses "but CMake took the Kokkos in" . -DKokkos_ROOT="$out/mistyped"
refuses "zlib1g-dev" . -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON
refuses "set KokkosKernels_ROOT" . -DCMAKE_DISABLE_FIND_PACKAGE_KokkosKernels=ON -DReduceX_ENABLE_SPARSE=ON
# A Kokkos that a parent project defines must not be given the system's Kokkos Kernels.
refuses "set KokkosKernels_ROOT" . -DCMAKE_PROJECT_ReduceX_INCLUDE="$out/kokkos-4.6.0/KokkosConfig.cmake" -DReduceX_ENABLE_SPARSE=ON
installed=(unit_tests/consumer -DReduceX_ROOT="$out/archive")
refuses "but found 4.6.0. Set Kokkos_ROOT to the former" "${installed[@]}" -DKokkos_DIR="$out/kokkos-4.6.0"
refuses "ReduceX::Mpi needs MPI" "${installed[@]}" -DCOMPONENTS=Mpi -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
# Unlike disabling the package, these let FindMPI run and fail, as on a machine without MPI.
no_mpi=(-DMPI_SKIP_COMPILER_WRAPPER=ON -DMPI_SKIP_GUESSING=ON -DPKG_CONFIG_EXECUTABLE=/bin/false)
refuses "ReduceX::Mpi needs MPI" "${installed[@]}" -DCOMPONENTS=Mpi "${no_mpi[@]}"
refuses "ReduceX::Mpi needs MPI" . -DReduceX_ENABLE_MPI=ON "${no_mpi[@]}"
cmake -S . -B "$out/no-mpi" -DReduceX_ENABLE_EXAMPLES=ON "${no_mpi[@]}" > /dev/null
grep -q '^ReduceX::Mpi: .* needs MPI' "$out/no-mpi/left-out.txt" || fail "Without MPI, the component is not left out."
refuses "no component MPI" "${installed[@]}" -DCOMPONENTS=MPI
rm "$out"/archive/lib/cmake/ReduceX/ReduceXSparseTargets*.cmake
refuses "ReduceX_ENABLE_SPARSE=ON" "${installed[@]}" -DCOMPONENTS=Sparse

# The headers are quiet under -Wconversion. The released programs use them all, and need not be.
for program in Sums Solvers Scatter Scans Tuning; do
  report=$("${CXX:-c++}" -std=c++17 -fsyntax-only -Wconversion -I "$out/moved/include" -isystem /usr/include/trilinos \
    "unit_tests/released/$program.cpp" 2>&1) || fail "$report"
  ! grep '/include/ReduceX.*warning:' <<< "$report" || fail "A header warns under -Wconversion."
done

# Each installed header alone, and twice. The GPU lanes compile the vendors' own.
read -ra mpi_folders <<< "$(mpicxx --showme:incdirs)"
alone() {
  local file=$out/alone/${1//\//_}.cpp
  printf '#include <%s>\n' "$1" "$1" > "$file"
  "$remember" "${CXX:-c++}" -std=c++17 -fsyntax-only "${@:2}" "$file" -MD -MF "$file.d" || exit 255
}
export -f alone
export out remember
find "$out/moved/include" -name '*.hpp' -not -path '*/vendor/*' -printf '%P\n' |
  xargs -P "$jobs" -I {} bash -c 'alone "$@"' _ {} "${warnings[@]}" -I "$out/moved/include" \
    -isystem /usr/include/trilinos "${mpi_folders[@]/#/-isystem}"
