#pragma once

#include <ReduceX/engine/host/BatchBuffer.hpp>
#include <ReduceX/engine/host/Local.hpp>
#include <ReduceX/engine/host/Sweep.hpp>
#include <ReduceX/engine/host/Workers.hpp>
#include <ReduceX/engine/parts/Hooks.hpp>
#include <ReduceX/engine/parts/Reduction.hpp>
#include <ReduceX/exact/Accumulator.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>
#include <algorithm>
#include <new>

namespace ReduceX::Impl::Host {

/// A functor whose one lane gets a[i] * b[i] from index i may say so, and is then not called.
/// It returns null pointers where that does not hold.
template <class F>
using FactorArraysCall = decltype(std::declval<const F&>().impl_factor_arrays());

/// One reduction on host threads. The range is cut into contiguous chunks. Each has a slot: its
/// ordinary values, a BatchSum for each exact lane, and what is too large for its stack.
template <class Domain, class F, class Reduction>
class Job {
 public:
  Job(const Domain& domain, const F& functor, const Reduction& reduction, int chunks)
      : m_domain(domain),
        m_functor(functor),
        m_reduction(reduction),
        m_chunks(static_cast<std::size_t>(chunks)),
        m_value_bytes(round_up(reduction.value_bytes() + 1, slot_alignment)),
        m_slot_bytes(m_value_bytes + reduction.lanes() * lane_bytes + Kept::room_bytes +
                     Buffers::room_bytes),
        m_scratch(m_slot_bytes * m_chunks),
        m_slots(m_scratch.data()) {}

  static void run(const void* job, int chunk) {
    static_cast<const Job*>(job)->run(static_cast<std::size_t>(chunk));
  }

  /// Joins the chunks in order, and stores the results.
  void finish() const {
    if constexpr (Reduction::has_values) {
      auto&& values = Reduction::values_at(slot(0));
      for (std::size_t chunk = 1; chunk < m_chunks; ++chunk) {
        m_reduction.join(m_functor, values, Reduction::values_at(slot(chunk)));
      }
      m_reduction.final(m_functor, values);
      m_reduction.template for_each<false>(
          [&](auto i, const auto& part) { part.store(Impl::get<decltype(i)::value>(values)); });
    }
    m_reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
      for (int c = 0; c < part.lanes(); ++c) {
        auto& total = lane(0, part, c)->total();
        for (std::size_t chunk = 1; chunk < m_chunks; ++chunk) {
          total.add(lane(chunk, part, c)->total());
        }
        part.store(c, total);
      }
    });
  }

 private:
  using Values = typename Reduction::Values;
  using Kept = Local<typename Reduction::Kept>;
  using Buffers = Local<typename Reduction::template ForEachPart<BatchBufferOf>>;
  static constexpr std::size_t lane_bytes =
      round_up(sizeof(ProductBatchSum<double>), slot_alignment);

  std::byte* slot(std::size_t chunk) const { return m_slots + chunk * m_slot_bytes; }

  template <class Part>
  auto* lane(std::size_t chunk, const Part& part, int c) const {
    std::byte* const place =
        slot(chunk) + m_value_bytes + (part.first_lane + static_cast<unsigned>(c)) * lane_bytes;
    return reinterpret_cast<BatchSumOf<typename Part::Span>*>(place);
  }

  void run(std::size_t chunk) const {
    const std::uint64_t share = m_domain.length / m_chunks;
    const std::uint64_t longer = m_domain.length % m_chunks;
    const std::uint64_t first = share * chunk + std::min<std::uint64_t>(chunk, longer);
    const std::uint64_t count = share + (chunk < longer ? 1 : 0);

    Local<Values> local(slot(chunk));
    Values& values = local.value;
    if constexpr (Reduction::is_array) values = Reduction::values_at(slot(chunk));
    m_reduction.init(m_functor, values);
    reduce(chunk, count == 0 ? typename Domain::Point{} : m_domain.point(first), count, values);
    if constexpr (!Reduction::is_array && Local<Values>::room_bytes == 0)
      new (slot(chunk)) Values(values);
  }

  __attribute__((always_inline)) void reduce(std::size_t chunk, typename Domain::Point point,
                                             std::uint64_t count, Values& values) const {
    // Local copies, which the compiler knows that no store of a term can change.
    const Domain domain = m_domain;
    const F& functor = m_functor;
    const Reduction& reduction = m_reduction;

    // A minimum or maximum instruction is slow to give its result, so two values take turns.
    [[maybe_unused]] std::conditional_t<Reduction::only_extremes, Values, Nothing> other;
    if constexpr (Reduction::only_extremes) other = values;

    Kept local_kept(slot(chunk + 1) - Kept::room_bytes);
    Buffers local_buffers(slot(chunk + 1) - Kept::room_bytes - Buffers::room_bytes);
    auto& kept = local_kept.value;
    auto& buffers = local_buffers.value;
    std::uint64_t batch = Reduction::has_exact ? max_batch : count;
    reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
      batch = std::min<std::uint64_t>(batch, batch_length(part.lanes()));
      for (int c = 0; c < part.lanes(); ++c) {
        new (lane(chunk, part, c)) BatchSumOf<typename Plain<decltype(part)>::Span>();
      }
    });
    if constexpr (is_valid<FactorArraysCall, F>) {
      if (const auto arrays = functor.impl_factor_arrays(); arrays.a != nullptr) {
        const auto first = domain.index(point, 0);
        reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
          lane(chunk, part, 0)->add(arrays.a + first, arrays.b + first, std::exchange(count, 0));
        });
      }
    }

    while (count != 0) {
      const auto length = static_cast<std::size_t>(std::min(count, batch));
      count -= length;
      Host::sweep(
          domain, point, length, [&](std::size_t k, auto&&... indices) REDUCEX_IMPL_INLINE_LAMBDA {
            typename Reduction::Terms terms;
            reduction.evaluate(values, kept, terms,
                               [&](auto&&... results)
                                   REDUCEX_IMPL_INLINE_LAMBDA { functor(indices..., results...); });
            if constexpr (Reduction::only_extremes) std::swap(values, other);
            reduction.for_each_rest(
                kept, [&](const auto& part, int c, const auto& sum)
                          REDUCEX_IMPL_INLINE_LAMBDA { lane(chunk, part, c)->add(sum); });
            reduction.template for_each<true>(
                [&](auto i, const auto& part) REDUCEX_IMPL_INLINE_LAMBDA {
                  for (int c = 0; c < part.lanes(); ++c) {
                    Impl::get<decltype(i)::value>(buffers).put(
                        part, c, k, part.scalar(Impl::get<decltype(i)::value>(terms), c));
                  }
                });
          });
      reduction.template for_each<true>([&](auto i, const auto& part) {
        for (int c = 0; c < part.lanes(); ++c)
          Impl::get<decltype(i)::value>(buffers).add_to(*lane(chunk, part, c), part, c, length);
      });
    }

    if constexpr (Reduction::only_extremes) reduction.join(functor, values, other);
    // Each thread empties its own bins, which `finish` would do for one after the other.
    reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
      for (int c = 0; c < part.lanes(); ++c) lane(chunk, part, c)->total();
    });
  }

  const Domain& m_domain;
  const F& m_functor;
  const Reduction& m_reduction;
  std::size_t m_chunks;
  std::size_t m_value_bytes;
  std::size_t m_slot_bytes;
  Scratch m_scratch;
  std::byte* m_slots;
};

/// `dynamic` cuts finer chunks for idle threads to take. They are still joined in order.
template <class Space, class Domain, class F, class Reduction>
void reduce(const std::string& label, const Space& space, bool dynamic, const Domain& domain,
            const F& functor, const Reduction& reduction) {
  const int threads = space.concurrency();
  const auto most = static_cast<std::uint64_t>(dynamic && threads > 1 ? 16 * threads : threads);
  const auto chunks = static_cast<int>(std::clamp<std::uint64_t>(domain.length, 1, most));
  const Job<Domain, F, Reduction> job(domain, functor, reduction, chunks);
  run_chunks(label, space, chunks, dynamic, &Job<Domain, F, Reduction>::run, &job);
  job.finish();
  record_launch(Reduction::kind(), {Engine::host, chunks});
}

}  // namespace ReduceX::Impl::Host
