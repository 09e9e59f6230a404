#pragma once

#include <mpi.h>
#include <utility>
#include <vector>

namespace Testing {

struct Traffic {
  int collectives = 0;
  int bytes = 0;
};
/// Every MPI_Allreduce adds to this.
extern Traffic traffic;

/// If this is positive, so many large allocations later one throws std::bad_alloc.
extern int allocations_until_failure;

inline int rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return number;
}

inline int ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

/// This rank's part of `all`, dealt in runs of `run`. Of three or more ranks, the first gets none.
template <class T>
std::vector<T> own_share(const std::vector<T>& all, std::size_t run = 1) {
  const int idle = ranks() >= 3 ? 1 : 0;
  std::vector<T> own;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (static_cast<int>(i / run) % (ranks() - idle) + idle == rank()) own.push_back(all[i]);
  }
  return own;
}

}  // namespace Testing
