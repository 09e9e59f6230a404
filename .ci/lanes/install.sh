# shellcheck shell=bash
# A user's project, with ReduceX installed and then moved, and as a subdirectory.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

provide make:/usr/bin/make
configure -DCMAKE_INSTALL_LIBDIR=lib
cmake --build "$build" --target reducex > /dev/null
rm -rf "$work/prefix" "$work/moved"
cmake --install "$build" --prefix "$work/prefix" > /dev/null
mv "$work/prefix" "$work/moved"

for way in "ReduceX_ROOT=$work/moved" "REDUCEX_SOURCE=$root"; do
  folder=$work/consumer-${way%%=*}
  cmake -S unit_tests/consumer -B "$folder" --log-level=WARNING "-D$way"
  cmake --build "$folder" > /dev/null
  "$folder/consumer"
done
