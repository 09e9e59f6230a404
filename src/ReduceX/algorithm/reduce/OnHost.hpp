#pragma once

// A reduction on host threads.

#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/backend/host/Scratch.hpp>
#include <ReduceX/backend/host/Walk.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <ReduceX/call/Reduction.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>
#include <algorithm>

namespace ReduceX::Impl::Host {

/// Terms are buffered for as many indices as keeps all their batches in the first-level cache.
inline constexpr std::size_t buffered_scalars = 2048;

constexpr std::size_t batch_length(int components) {
  const auto share = buffered_scalars / static_cast<std::size_t>(std::max(components, 1));
  return std::clamp(share / batch_granule * batch_granule, batch_granule, max_batch);
}

/// From one component's batch to the next. The gap keeps them in different sets of the cache.
template <class Part>
constexpr std::size_t batch_step(int components) {
  return batch_length(components) + 64 / sizeof(typename Part::Fixed::Scalar);
}

template <class Part>
struct BatchBuffer
    : Batches<typename Part::Fixed, Part::capacity * batch_step<Part>(Part::capacity)> {
  REDUCEX_IMPL_INLINED static std::size_t first(const Part& part, int c) {
    return static_cast<std::size_t>(c) * batch_step<Part>(part.components());
  }
};

/// A functor whose one component gets a[i] * b[i] from index i may say so, and is then not called.
/// It returns null pointers where that does not hold.
template <class F>
using FactorArraysCall = decltype(std::declval<const F&>().impl_factor_arrays());

/// The one place where a host reduction over a range calls the user's functor.
template <class F, std::size_t... A, class... Indices, std::size_t... R, class... Parts,
          class Values, class Kept, class Terms>
REDUCEX_IMPL_INLINED inline void call_functor(
    const F& functor, Leaves<std::index_sequence<A...>, Indices...>& indices,
    const ReductionOf<std::index_sequence<R...>, Parts...>& reduction, Values& values, Kept& kept,
    Terms& terms) {
  REDUCEX_IMPL_MAY_NARROW
  functor(indices[At<A>{}]..., reduction.open(At<R>{}, values, kept, terms)...);
  REDUCEX_IMPL_END_NARROW
  reduction.close(values, kept, terms);
}

/// One reduction on host threads. The range is cut into contiguous chunks. Each has a slot: its
/// ordinary values, a BatchSum for each exact component, and what is too large for its stack.
template <class Domain, class F, class Reduction>
class Job {
 public:
  /// A host thread stores every result itself.
  template <class MemorySpace>
  static constexpr bool holds = true;

  Job(const Domain& domain, const F& functor, const Reduction& reduction, std::size_t chunks)
      : m_domain(domain),
        m_functor(functor),
        m_reduction(reduction),
        m_chunks(chunks),
        m_value_bytes(round_up(reduction.value_bytes() + 1, slot_alignment)),
        m_slot_bytes(m_value_bytes + reduction.components() * sum_bytes + Kept::room_bytes +
                     Buffers::room_bytes),
        m_scratch(m_slot_bytes * m_chunks),
        m_slots(m_scratch.data()) {}

  void run(std::size_t chunk) const {
    const std::uint64_t first = m_domain.border(chunk, m_chunks),
                        count = m_domain.border(chunk + 1, m_chunks) - first;
    Local<Values> local(slot(chunk));
    Values& values = local.value;
    if constexpr (Reduction::is_array) values = Reduction::values_at(slot(chunk));
    m_reduction.init(m_functor, values);
    reduce(chunk, count == 0 ? typename Domain::Point{} : m_domain.point(first), count, values);
    if constexpr (!Reduction::is_array && Local<Values>::room_bytes == 0)
      new (slot(chunk)) Values(values);
  }

  /// Joins the chunks in order, and stores the results.
  void finish() const {
    if constexpr (Reduction::has_values) {
      auto&& values = Reduction::values_at(slot(0));
      for (std::size_t chunk = 1; chunk < m_chunks; ++chunk) {
        m_reduction.join(m_functor, values, Reduction::values_at(slot(chunk)));
      }
      m_reduction.final(m_functor, values);
      m_reduction.template store_values<Job, true>(values);
    }
    m_reduction.for_exact([&](auto /*i*/, const auto& part) {
      for (int c = 0; c < part.components(); ++c) {
        auto& total = sum_of(0, part, c)->total();
        for (std::size_t chunk = 1; chunk < m_chunks; ++chunk)
          total.add(sum_of(chunk, part, c)->total());
        part.output.store(c, total);
      }
    });
  }

 private:
  using Values = typename Reduction::Values;
  using Kept = Local<typename Reduction::Kept>;
  using Buffers = Local<typename Reduction::template ForExactParts<BatchBuffer>>;
  static constexpr std::size_t sum_bytes =
      round_up(sizeof(ProductBatchSum<double>), slot_alignment);

  std::byte* slot(std::size_t chunk) const { return m_slots + chunk * m_slot_bytes; }

  template <class Part>
  auto* sum_of(std::size_t chunk, const Part& part, int c) const {
    std::byte* const place =
        slot(chunk) + m_value_bytes + (part.first_component + static_cast<unsigned>(c)) * sum_bytes;
    return reinterpret_cast<BatchSumOf<typename Part::Fixed>*>(place);
  }

  REDUCEX_IMPL_INLINED void reduce(std::size_t chunk, typename Domain::Point point,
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
    reduction.for_exact([&](auto /*i*/, const auto& part) {
      batch = std::min<std::uint64_t>(batch, batch_length(part.components()));
      for (int c = 0; c < part.components(); ++c) {
        new (sum_of(chunk, part, c)) BatchSumOf<typename Plain<decltype(part)>::Fixed>();
      }
    });
    if constexpr (is_valid<FactorArraysCall, F>) {
      if (const auto arrays = functor.impl_factor_arrays(); arrays.a != nullptr) {
        const auto first = domain.index(point, 0);
        reduction.for_exact([&](auto /*i*/, const auto& part) {
          sum_of(chunk, part, 0)->add(arrays.a + first, arrays.b + first, std::exchange(count, 0));
        });
      }
    }

    while (count != 0) {
      const auto length = static_cast<std::size_t>(std::min(count, batch));
      count -= length;
      Host::walk(domain, point, length, [&](std::size_t k, auto indices) REDUCEX_IMPL_INLINED {
        typename Reduction::Terms terms;
        Host::call_functor(functor, indices, reduction, values, kept, terms);
        if constexpr (Reduction::only_extremes) std::swap(values, other);
        reduction.for_each_rest(kept,
                                [&](auto /*i*/, const auto& part, int c, const auto& sum)
                                    REDUCEX_IMPL_INLINED { sum_of(chunk, part, c)->add(sum); });
        reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
          for (int c = 0; c < part.components(); ++c)
            buffers[i].put(buffers[i].first(part, c) + k, part.scalar(terms[i], c));
        });
      });
      reduction.for_exact([&](auto i, const auto& part) {
        for (int c = 0; c < part.components(); ++c)
          buffers[i].add_to(*sum_of(chunk, part, c), buffers[i].first(part, c), length);
      });
    }
    if constexpr (Reduction::only_extremes) reduction.join(functor, values, other);
    // Each thread empties its own buckets, which `finish` would do for one after the other.
    reduction.for_exact([&](auto /*i*/, const auto& part) {
      for (int c = 0; c < part.components(); ++c) sum_of(chunk, part, c)->total();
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
void reduce(const Space& space, bool dynamic, const Domain& domain, const F& functor,
            const Reduction& reduction) {
  const int threads = space.concurrency();
  const auto most = static_cast<std::uint64_t>(dynamic && threads > 1 ? 16 * threads : threads);
  const auto chunks = std::clamp<std::uint64_t>(domain.length, 1, most);
  const Job<Domain, F, Reduction> job(domain, functor, reduction, chunks);
  Host::run_chunks(space, chunks, [&job](std::uint64_t chunk) { job.run(chunk); }, dynamic);
  job.finish();
  record_launch(Reduction::kind(), {Engine::host, static_cast<std::int64_t>(chunks)});
}

}  // namespace ReduceX::Impl::Host
