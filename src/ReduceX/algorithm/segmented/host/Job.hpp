#pragma once

// How host threads share any problem's segments. Compiled in the library.

#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/backend/host/Processor.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <optional>

namespace ReduceX::Impl::Segmented {

/// A longer segment is summed faster by itself, in batches, than in a lane of a vector.
inline constexpr std::uint64_t longest_in_lane = 256;

/// What a thread does with a problem. Any number may call at once.
template <class Fixed>
class HostWork {
 public:
  virtual ~HostWork() = default;

  /// Stores those of `count` segments that it can settle quickly. Returns how many it has `left`.
  virtual std::size_t settle(std::uint64_t first, std::size_t count, std::uint64_t* left) const = 0;
  /// Adds the terms from `from` up to `to`.
  virtual void add(std::uint64_t from, std::uint64_t to, ThreadSum<Fixed>& sum) const = 0;
  virtual void store(std::uint64_t segment, typename Fixed::Scalar sum) const = 0;
};

/// `HostWork::settle` for a problem that can be reread, under DefaultArithmetic.
template <Host::InstructionSet Set, class Problem>
std::size_t settle_in_lanes(const Problem& given, std::uint64_t first, std::size_t count,
                            std::uint64_t* left);

template <class Fixed>
void run_job(const Segments& segments, const HostWork<Fixed>& work, const Host::Workers& workers);

std::optional<Misfit> find_misfit(const Segments& segments, const Host::Workers& workers);

}  // namespace ReduceX::Impl::Segmented
