#pragma once

namespace Subject {

struct Pointer {
  const void* to;
};

/// Does all that could raise a false alarm.
void quiet(int run);

/// Prints what the log must say of each of many allocations, and of its copy on the host.
void sizes(int run);

/// Leaves a copy and a kernel without their ends, as exceptions do.
void fail_in_kokkos();

}  // namespace Subject
