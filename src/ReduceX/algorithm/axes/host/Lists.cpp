#include <ReduceX/algorithm/axes/host/Lists.hpp>
#include <ReduceX/algorithm/segmented/host/Job.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <algorithm>

namespace ReduceX::Impl::Along {

template <class Format>
void Lists<Format>::round(std::size_t count) const {
  const auto round_one = [&](std::uint64_t s) {
    sums[s] = HostForm::round_list<Fixed>(
        reinterpret_cast<const typename Fixed::Term*>(terms + offsets[s]), each_length);
  };
  if (count < 3 || each_length > longest_short_list) {
    for (std::size_t s = 0; s < count; ++s) round_one(s);
    return;
  }
  const Host::DefaultArithmetic arithmetic;
  const auto settle =
      REDUCEX_IMPL_KERNEL(Host::best_instruction_set(), Segmented::settle_in_lanes, Lists);
  constexpr std::size_t group = 128;
  std::uint64_t left[group];
  for (std::size_t first = 0; first < count; first += group)
    std::for_each_n(left, settle(*this, first, std::min(count - first, group), left), round_one);
}

template struct Lists<FixedFormat<float>>;
template struct Lists<FixedFormat<double>>;
template struct Lists<FixedFormat<float, 2>>;
template struct Lists<FixedFormat<double, 2>>;

}  // namespace ReduceX::Impl::Along
