#pragma once

#include <mpi.h>
#include <algorithm>
#include <cstddef>
#include <cstring>

namespace ReduceX::Impl::Mpi {

/// A datatype and its commutative operation.
struct Handles {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;
};

// These throw std::runtime_error if an MPI call returns an error. `function` begins the message.

/// Makes `kept` if it is null. Throws std::logic_error outside MPI_Init and MPI_Finalize.
Handles ready_handles(const char* function, Handles& kept, std::size_t bytes,
                      MPI_User_function* add);

int rank_in(const char* function, MPI_Comm comm);

/// In place, in one collective. With a `request`, it only starts.
void allreduce(const char* function, void* items, std::size_t count, Handles handles, MPI_Comm comm,
               MPI_Request* request = nullptr);

/// For a trivially copyable type whose `+=` is commutative and associative.
template <class Item>
Handles handles_of(const char* function) {
  // NOLINTNEXTLINE(*-non-const-parameter): MPI fixes the signature.
  constexpr auto add = [](void* from, void* to, int* count, MPI_Datatype* /*datatype*/) {
    // MPI's own buffers need not be aligned for an Item.
    Item sum, more;
    for (std::size_t i = 0; i < static_cast<std::size_t>(*count); ++i) {
      std::memcpy(&sum, static_cast<char*>(to) + i * sizeof sum, sizeof sum);
      std::memcpy(&more, static_cast<char*>(from) + i * sizeof sum, sizeof sum);
      sum += more;
      std::memcpy(static_cast<char*>(to) + i * sizeof sum, &sum, sizeof sum);
    }
  };
  static Handles kept;
  return ready_handles(function, kept, sizeof(Item), add);
}

/// Replaces each item by its sum over all ranks.
template <class Item>
void add_across(const char* function, Item* items, std::size_t count, MPI_Comm comm) {
  Mpi::allreduce(function, items, count, handles_of<Item>(function), comm);
}

/// The least and the greatest of the ranks' values.
template <class T>
struct Extremes {
  T least, most;
  void operator+=(const Extremes& other) {
    least = std::min(least, other.least), most = std::max(most, other.most);
  }

  static Extremes of(const char* function, const T& own, MPI_Comm comm) {
    Extremes all{own, own};
    return Mpi::add_across(function, &all, 1, comm), all;
  }
};

/// An Item that is set if any rank's is.
struct Flag {
  bool is_set;
  void operator+=(Flag other) { is_set = is_set || other.is_set; }
};

}  // namespace ReduceX::Impl::Mpi
