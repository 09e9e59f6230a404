#include <ReduceX/Errors.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>  // MPI_Finalize calls this file's code.
#include <ReduceX/mpi/Handles.hpp>
#include <limits>

#include <mutex>

#define REDUCEX_IMPL_CALL(name, ...) check(function, name(__VA_ARGS__), #name)

namespace ReduceX::Impl::Mpi {

namespace {

void check(const char* function, int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  refuse<std::runtime_error>(function, call, " failed: ", text);
}

// MPI_Finalize begins by deleting MPI_COMM_SELF's attributes. If a program's own callback reduces
// after ours have run, its handles are made again, and never freed.
bool is_finalizing = false;

int free_handles(MPI_Comm /*comm*/, int /*key*/, void* value, void* /*extra*/) {
  is_finalizing = true;
  auto& handles = *static_cast<Handles*>(value);
  const int status = MPI_Type_free(&handles.datatype);
  return status != MPI_SUCCESS ? status : MPI_Op_free(&handles.operation);
}

void require_mpi(const char* function) {
  int begun = 0;
  int ended = 0;
  REDUCEX_IMPL_CALL(MPI_Initialized, &begun);
  REDUCEX_IMPL_CALL(MPI_Finalized, &ended);
  if (begun == 0 || ended != 0)
    refuse<std::logic_error>(function, "called before MPI_Init or after MPI_Finalize");
}

}  // namespace

Handles ready_handles(const char* function, Handles& kept, std::size_t bytes,
                      MPI_User_function* add) {
  require_mpi(function);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (kept.datatype != MPI_DATATYPE_NULL) return kept;

  Handles handles;
  REDUCEX_IMPL_CALL(MPI_Type_contiguous, static_cast<int>(bytes), MPI_BYTE, &handles.datatype);
  REDUCEX_IMPL_CALL(MPI_Type_commit, &handles.datatype);
  REDUCEX_IMPL_CALL(MPI_Op_create, add, /*commute=*/1, &handles.operation);
  kept = handles;
  if (!is_finalizing) {
    int key = MPI_KEYVAL_INVALID;
    REDUCEX_IMPL_CALL(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, free_handles, &key, nullptr);
    REDUCEX_IMPL_CALL(MPI_Comm_set_attr, MPI_COMM_SELF, key, &kept);
    REDUCEX_IMPL_CALL(MPI_Comm_free_keyval, &key);
  }
  return kept;
}

int rank_in(const char* function, MPI_Comm comm) {
  int rank = 0;
  REDUCEX_IMPL_CALL(MPI_Comm_rank, comm, &rank);
  return rank;
}

void allreduce(const char* function, void* items, std::size_t count, Handles handles, MPI_Comm comm,
               MPI_Request* request) {
  if (comm == MPI_COMM_NULL) refuse(function, "the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  REDUCEX_IMPL_CALL(MPI_Comm_test_inter, comm, &is_inter);
  if (is_inter != 0) refuse(function, "an intercommunicator cannot merge in place");
  if (count > std::size_t{std::numeric_limits<int>::max()})
    refuse(function, count, " sums; allowed in one collective are up to 2^31 - 1");
  if (items == nullptr && count != 0) refuse(function, "the accumulators are a null pointer");

  const auto [datatype, operation] = handles;
  const auto length = static_cast<int>(count);
  if (request == nullptr) {
    REDUCEX_IMPL_CALL(MPI_Allreduce, MPI_IN_PLACE, items, length, datatype, operation, comm);
  } else {
    REDUCEX_IMPL_CALL(MPI_Iallreduce, MPI_IN_PLACE, items, length, datatype, operation, comm,
                      request);
  }
}

}  // namespace ReduceX::Impl::Mpi
