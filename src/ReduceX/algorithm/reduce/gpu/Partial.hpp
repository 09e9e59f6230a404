#pragma once

#include <ReduceX/algorithm/reduce/gpu/Deposit.hpp>
#include <ReduceX/algorithm/reduce/gpu/Plan.hpp>
#include <ReduceX/algorithm/reduce/gpu/Replica.hpp>
#include <ReduceX/collective/BlockJoin.hpp>
#include <ReduceX/collective/BlockSum.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Gpu {

/// The fewest banks that a kernel's BlockSum may get, of the 48 KB that every device gives a block.
/// A small one always has all, so its offsets are constants; a large one may not fit at all.
template <class Reduction>
inline constexpr unsigned least_banks =
    Reduction::max_digits * 8 * max_banks <= 40 * 1024 ? max_banks
    : Reduction::max_digits * 8 <= 16 * 1024           ? 1
                                                       : 0;

/// One block's share of a reduction's results, and the steps by which all shares become one. All
/// the block's threads take each step together. Kokkos's kernel leaves a partial with no stamps.
template <class Device, class F, class Reduction, bool FollowsKokkos = false>
class Partial {
  using Values = typename Reduction::Values;
  static constexpr bool has_replicas = Reduction::has_values && Reduction::has_atomics;

 public:
  REDUCEX_IMPL_DEVICE Partial(const Plan& plan, const F& functor, const Reduction& reduction)
      : m_plan(plan),
        m_functor(functor),
        m_reduction(reduction),
        m_join(make_join()),
        m_block_sum(plan.banks),
        m_grid_sum(plan.sums, plan.route == Route::last_block && !plan.atomic_values,
                   Device::block()) {}

  /// This thread's ordinary values.
  REDUCEX_IMPL_DEVICE Values& values() { return m_join.value; }

  REDUCEX_IMPL_DEVICE void clear() const {
    if constexpr (Reduction::has_exact)
      m_block_sum.clear(has_block_sum() ? m_reduction.digits() : 0);
  }

  /// Any thread may call these two at any time before `combine`.
  template <int Count>
  REDUCEX_IMPL_DEVICE void add(const typename Reduction::Terms (&terms)[Count]) const {
    if (has_block_sum()) return Gpu::deposit_terms(m_block_sum, m_reduction, terms);
    if constexpr (least_banks<Reduction> == 0) Gpu::deposit_terms(direct_sum(), m_reduction, terms);
  }
  REDUCEX_IMPL_DEVICE void add_rest(const typename Reduction::Kept& kept) const {
    if (has_block_sum()) return Gpu::deposit_rest(m_block_sum, m_reduction, kept);
    if constexpr (least_banks<Reduction> == 0) Gpu::deposit_rest(direct_sum(), m_reduction, kept);
  }

  /// Either way this has a barrier, after which the BlockSum is complete.
  REDUCEX_IMPL_DEVICE void combine() {
    if constexpr (Reduction::has_values) m_join.combine();
    if constexpr (!Reduction::has_values) Device::barrier();
  }

  /// Writes the block's share to global memory.
  REDUCEX_IMPL_DEVICE void publish() const {
    if (m_plan.atomic_values && Device::thread() == 0)
      for_replica(Device::block() % m_plan.sums.replicas,
                  [&](auto i, const auto& replica) { replica.join(m_join.value[i]); });
    if (Reduction::has_values && !m_plan.atomic_values)
      m_join.store(partials(), std::size_t{Device::block()} * value_words());
    if (has_block_sum())
      for_block<Device>(m_reduction.digits(),
                        [&](unsigned d) { m_grid_sum.add_total(d, m_block_sum.total(d)); });
  }

  REDUCEX_IMPL_DEVICE bool is_last_block() const {
    return arrives_last<Device>(m_plan.ticket, Device::blocks(),
                                *reinterpret_cast<unsigned*>(Device::shared() + m_plan.flag_offset),
                                m_plan.order);
  }

  /// Collects all that was published, if anything was, and delivers it.
  REDUCEX_IMPL_DEVICE void finish() {
    const unsigned words = value_words() + 2 * m_reduction.digits();
    const std::size_t number = m_plan.route == Route::host ? Device::block() : 0;
    std::uint64_t* const record =
        m_plan.outbox + number * (words + (m_plan.receipt == Receipt::none ? 0 : 1));
    if (m_plan.receipt == Receipt::early) send_receipt<Device>(record + words, m_plan.stamp);
    if (m_plan.hands_over()) collect();
    deliver({record, m_plan.stamp});
    if (m_plan.receipt == Receipt::late)
      Device::barrier(), send_receipt<Device>(record + words, m_plan.stamp);
  }

 private:
  REDUCEX_IMPL_DEVICE void collect() {
    if (has_replicas && m_plan.atomic_values) {
      m_reduction.init(m_functor, values());
      for_block<Device>(m_plan.sums.replicas, [&](unsigned r) {
        for_replica(r, [&](auto i, const auto& replica) {
          replica.part.join(m_functor, values()[i], replica.take());
        });
      });
      m_join.combine();
    } else if (Reduction::has_values) {
      m_join.gather(partials(), m_plan.partial_count, value_words());
    }
    if constexpr (Reduction::has_exact) m_grid_sum.fold(m_reduction.digits());
  }

  /// Writes a record for the host, and stores the results that are on the device.
  REDUCEX_IMPL_DEVICE void deliver(const StampedWords<Device, true>& outbox) {
    constexpr bool to_host = Reduction::template any_result<Device, false>;
    constexpr bool to_device = Reduction::template any_result<Device, true>;
    if (Device::thread() == 0) {
      m_reduction.final(m_functor, values());
      m_reduction.template store_values<Device, true>(values());
    }
    if constexpr (to_host && Reduction::has_values) m_join.store(outbox, 0);
    for_block<Device>(m_reduction.digits(), [&](unsigned d) {
      const std::int64_t total = m_plan.hands_over() ? m_grid_sum.total(d) : m_block_sum.total(d);
      if constexpr (to_host) {
        outbox.store(value_words() + d, static_cast<std::uint32_t>(total));
        outbox.store(value_words() + m_reduction.digits() + d,
                     static_cast<std::uint32_t>(total >> 32));
      }
      if constexpr (to_device) m_plan.totals[d] = total;
    });
    if constexpr (to_device && Reduction::has_exact) {
      Device::barrier();
      m_reduction.template store_digits<Device, true>(
          m_plan.totals, static_cast<int>(Device::thread()), static_cast<int>(Device::threads()));
    }
  }

  struct Join {
    const F& functor;
    const Reduction& reduction;
    REDUCEX_IMPL_DEVICE void init(Values& values) const { reduction.init(functor, values); }
    REDUCEX_IMPL_DEVICE void operator()(Values& values, const Values& other) const {
      reduction.join(functor, values, other);
    }
    REDUCEX_IMPL_DEVICE static Values at(char* memory) { return Reduction::values_at(memory); }
  };
  using Joined = std::conditional_t<Reduction::is_array, BlockArrayJoin<Device, Values, Join>,
                                    BlockJoin<Device, Values, Join>>;

  REDUCEX_IMPL_DEVICE Joined make_join() const {
    char* const shared = Device::shared() + m_plan.value_offset;
    if constexpr (Reduction::is_array) {
      return {{m_functor, m_reduction}, shared, m_plan.array_stride, value_words()};
    } else {
      return {{m_functor, m_reduction}, shared};
    }
  }

  REDUCEX_IMPL_DEVICE auto partials() const {
    if constexpr (FollowsKokkos) {
      return PlainWords<Device>{m_plan.partials};
    } else {
      return StampedWords<Device>{m_plan.partials, m_plan.stamp};
    }
  }

  template <class Visit>
  REDUCEX_IMPL_DEVICE void for_replica(unsigned r, const Visit& visit) const {
    if constexpr (has_replicas) {
      Values& all = Reduction::values_at(m_plan.replica_values + r * m_plan.replica_stride);
      m_reduction.for_ordinary([&](auto i, const auto& part) {
        visit(i, Replica<Device, F, Plain<decltype(part)>>{m_functor, part, all[i]});
      });
    }
  }
  REDUCEX_IMPL_DEVICE bool has_block_sum() const {
    return least_banks<Reduction> != 0 || m_plan.banks != 0;
  }
  REDUCEX_IMPL_DEVICE unsigned value_words() const { return words_in(m_reduction.value_bytes()); }

  REDUCEX_IMPL_DEVICE GridSum<Device> direct_sum() const {
    return {m_plan.sums, false, Device::block() * Device::threads() + Device::thread()};
  }

  const Plan& m_plan;
  const F& m_functor;
  const Reduction& m_reduction;
  Joined m_join;
  BlockSum<Device, least_banks<Reduction> == max_banks ? max_banks : 0> m_block_sum;
  GridSum<Device> m_grid_sum;
};

}  // namespace ReduceX::Impl::Gpu
