#include <ReduceX/tuning/LastLaunch.hpp>

namespace ReduceX {

namespace {
thread_local Launch last_reduction;
thread_local Launch last_loop;
}  // namespace

Launch last_launch() { return last_reduction; }
Launch last_loop_launch() { return last_loop; }

void Impl::record_launch(Kind kind, const Launch& launch) {
  (kind == Kind::loop ? last_loop : last_reduction) = launch;
}

}  // namespace ReduceX
