#pragma once

namespace Subject {

struct Pointer {
  const void* to;
};

/// Does all that could raise a false alarm.
void quiet(int run);

/// Leaves a copy and a kernel without their ends, as exceptions do.
void fail_in_kokkos();

}  // namespace Subject
