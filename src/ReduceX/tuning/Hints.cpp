#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Hints.hpp>

namespace ReduceX {

namespace {

template <class Enum>
const char* checked_name(Enum value, const char* type) {
  constexpr auto names = Impl::names(Enum{});
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size())
    Impl::refuse(std::string("ReduceX::") + type, "got ", static_cast<int>(value), "; allowed are ",
                 Impl::comma_separated(names));
  return names[index];
}

}  // namespace

const char* name(Finish value) { return checked_name(value, "Finish"); }
const char* name(Fence value) { return checked_name(value, "Fence"); }
const char* name(ResultMemory value) { return checked_name(value, "ResultMemory"); }
const char* name(Wait value) { return checked_name(value, "Wait"); }
const char* name(Kind value) { return checked_name(value, "Kind"); }

void Hints::set(BlockSize hint) {
  if (hint.threads < 1) {
    Impl::refuse("ReduceX::BlockSize", "got ", hint.threads,
                 "; allowed is a positive number of threads");
  }
  block_size = hint.threads;
}

void Hints::set(const Hints& hints) {
  if (hints.occupancy) set(*hints.occupancy);
  if (hints.block_size) set(BlockSize{*hints.block_size});
  if (hints.finish) set(*hints.finish);
  if (hints.fence) set(*hints.fence);
  if (hints.result_memory) set(*hints.result_memory);
  if (hints.wait) set(*hints.wait);
  if (hints.autotune) set(Autotune{});
}

}  // namespace ReduceX
