#pragma once

#include <ReduceX/engine/gpu/device/BlockValues.hpp>
#include <ReduceX/engine/gpu/device/Deposit.hpp>
#include <ReduceX/engine/gpu/device/Replicas.hpp>
#include <ReduceX/engine/gpu/device/Table.hpp>
#include <ReduceX/engine/gpu/device/Walk.hpp>

namespace ReduceX::Impl::Gpu {

/// The fewest columns that a kernel's table may get, of the 48 KB that every device gives a block.
/// A small table always has all, so its offsets are constants; a large one may not fit at all.
template <class Reduction>
inline constexpr unsigned least_columns =
    Reduction::max_rows * 8 * max_columns <= 40 * 1024 ? max_columns
    : Reduction::max_rows * 8 <= 16 * 1024             ? 1
                                                       : 0;

/// How many indices a thread evaluates before it combines them. About 64 bytes of loads in flight
/// for each thread fill the memory bus.
template <class Reduction>
constexpr int unroll_for() {
  constexpr std::size_t value_bytes = sizeof(typename Reduction::Values);
  if constexpr (Reduction::max_term_bytes > 32) {
    return 1;
  } else if constexpr (Reduction::is_array || value_bytes > 128) {
    return 2;
  } else if constexpr (Reduction::has_exact) {
    return static_cast<int>(64 / Reduction::max_term_bytes);
  } else {
    return value_bytes <= 4 ? 16 : 8;
  }
}

/// One block's work in one launch of a reduction.
template <class Device, Fence fence, class F, class Reduction>
class BlockReduction {
  static constexpr bool atomic_values = Reduction::has_values && Reduction::has_atomics;

 public:
  REDUCEX_IMPL_DEVICE BlockReduction(const Plan& plan, const F& functor, const Reduction& reduction)
      : m_plan(plan),
        m_functor(functor),
        m_reduction(reduction),
        m_block(plan, functor, reduction),
        m_table(plan.columns),
        m_sums(plan) {}

  template <class WalkType>
  REDUCEX_IMPL_DEVICE void run([[maybe_unused]] const WalkType& walk) {
    const bool hands_over = m_plan.route == Route::last_block || m_plan.route == Route::next_launch;
    if constexpr (atomic_values) {
      if (m_plan.stage == Stage::prepare)
        return Gpu::reset_replicas<Device>(m_plan, m_functor, m_reduction);
    }
    if constexpr (!std::is_same_v<WalkType, Nothing>) {
      if (m_plan.stage == Stage::reduce) {
        evaluate(walk);
        combine();
        if (hands_over) {
          publish();
          if (m_plan.route == Route::next_launch || !take_ticket<Device, fence>(m_plan)) return;
        }
      }
    }
    if (hands_over) collect();
    deliver(hands_over);
  }

 private:
  REDUCEX_IMPL_DEVICE bool has_table() const {
    return least_columns<Reduction> != 0 || m_plan.columns != 0;
  }

  template <class Use>
  REDUCEX_IMPL_DEVICE void with_sink(const Use& use) const {
    if (has_table()) {
      use(m_table);
    } else if constexpr (least_columns<Reduction> == 0) {
      use(DirectSums<Device>(
          m_plan, std::uint64_t{Device::block()} * Device::threads() + Device::thread()));
    }
  }

  /// A tile's functor calls all come before its atomics, so that their loads overlap.
  template <class WalkType>
  REDUCEX_IMPL_DEVICE void evaluate(const WalkType& walk) {
    using Terms = typename Reduction::Terms;
    if constexpr (Reduction::has_exact) m_table.clear(has_table() ? m_reduction.rows() : 0);
    typename Reduction::Kept kept;
    const auto call = [&](const auto& next, Terms& terms) REDUCEX_IMPL_INLINE_LAMBDA {
      next([&](auto&&... indices) REDUCEX_IMPL_INLINE_LAMBDA {
        m_reduction.evaluate(m_block.values, kept, terms,
                             [&](auto&&... results)
                                 REDUCEX_IMPL_INLINE_LAMBDA { m_functor(indices..., results...); });
      });
      with_sink([&](const auto& sink)
                    REDUCEX_IMPL_INLINE_LAMBDA { Gpu::deposit_kept(sink, m_reduction, kept); });
    };
    const auto deposit = [&](const auto& terms) REDUCEX_IMPL_INLINE_LAMBDA {
      with_sink([&](const auto& sink)
                    REDUCEX_IMPL_INLINE_LAMBDA { Gpu::deposit_terms(sink, m_reduction, terms); });
    };
    [[maybe_unused]] const unsigned lanes = lanes_in_warp<Device>();
    walk.template run<Device>(
        [&](const auto& next) REDUCEX_IMPL_INLINE_LAMBDA {
          Terms terms[WalkType::unroll];
          REDUCEX_IMPL_UNROLL
          for (Terms& each : terms) call(next, each);
          // This keeps the compiler from saving registers by moving loads down among the atomics.
          if constexpr (Reduction::has_exact) Device::reconverge(lanes);
          deposit(terms);
          // One rippling carry could otherwise leave the warp split for good.
          if constexpr (Reduction::has_exact) Device::reconverge(lanes);
        },
        [&](const auto& next) REDUCEX_IMPL_INLINE_LAMBDA {
          Terms terms[1];
          call(next, terms[0]);
          deposit(terms);
        });
  }

  /// Either way this has a barrier, after which the table is complete.
  REDUCEX_IMPL_DEVICE void combine() {
    if constexpr (Reduction::has_values) {
      m_block.combine();
    } else {
      Device::barrier();
    }
  }

  REDUCEX_IMPL_DEVICE void publish() const {
    if constexpr (atomic_values) {
      if (m_plan.atomic_values)
        Gpu::join_into_replica<Device>(m_plan, m_functor, m_reduction, m_block.values);
    }
    if (Reduction::has_values && !m_plan.atomic_values) {
      m_block.store(partials_of<Device, fence>(m_plan),
                    std::size_t{Device::block()} * value_words());
    }
    if (has_table()) for_each_row([&](unsigned row) { m_sums.publish(row, m_table.total(row)); });
  }

  REDUCEX_IMPL_DEVICE void collect() {
    if constexpr (atomic_values) {
      if (m_plan.atomic_values) {
        m_block.gather(PlainWords<Device>{m_plan.replicas}, m_plan.replica_count,
                       m_plan.replica_stride / 4);
        Gpu::reset_replicas<Device>(m_plan, m_functor, m_reduction);
      }
    }
    if (Reduction::has_values && !m_plan.atomic_values) {
      m_block.gather(partials_of<Device, fence>(m_plan), m_plan.partial_count, value_words());
    }
    if constexpr (Reduction::has_exact) m_sums.fold(m_reduction.rows());
  }

  /// Writes a record for the host, and stores the results that are on the device.
  REDUCEX_IMPL_DEVICE void deliver(bool collected) {
    constexpr bool to_host = Reduction::template any_result<Device, false>;
    constexpr bool to_device = Reduction::template any_result<Device, true>;
    if (Device::thread() == 0) {
      m_reduction.final(m_functor, m_block.values);
      m_reduction.template for_each<false>([&]([[maybe_unused]] auto i, const auto& part) {
        if constexpr (Device::template holds<typename Plain<decltype(part)>::Space>) {
          part.store(Impl::get<decltype(i)::value>(m_block.values));
        }
      });
    }

    const std::size_t record = m_plan.route == Route::host ? Device::block() : 0;
    const Outbox<Device> outbox{m_plan.outbox + record * (value_words() + 2 * m_reduction.rows()),
                                m_plan.tag};
    if constexpr (to_host && Reduction::has_values) m_block.send(outbox);
    for_each_row([&](unsigned row) {
      const std::int64_t total = collected ? m_sums.total(row) : m_table.total(row);
      if constexpr (to_host) {
        outbox.store(value_words() + 2 * row, static_cast<std::uint32_t>(total));
        outbox.store(value_words() + 2 * row + 1, static_cast<std::uint32_t>(total >> 32));
      }
      if constexpr (to_device) m_plan.totals[row] = total;
    });
    if constexpr (to_device && Reduction::has_exact) round_on_device();
  }

  REDUCEX_IMPL_DEVICE void round_on_device() const {
    Device::barrier();
    m_reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
      if constexpr (Device::template holds<typename Plain<decltype(part)>::Space>) {
        REDUCEX_IMPL_NO_UNROLL
        for (auto c = static_cast<int>(Device::thread()); c < part.lanes();
             c += static_cast<int>(Device::threads())) {
          Impl::store_rows(part, c, m_plan.totals);
        }
      }
    });
  }

  template <class Visit>
  REDUCEX_IMPL_DEVICE void for_each_row([[maybe_unused]] const Visit& visit) const {
    if constexpr (Reduction::has_exact) {
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned row = Device::thread(); row < m_reduction.rows(); row += Device::threads())
        visit(row);
    }
  }

  REDUCEX_IMPL_DEVICE unsigned value_words() const { return words_in(m_reduction.value_bytes()); }

  const Plan& m_plan;
  const F& m_functor;
  const Reduction& m_reduction;
  BlockValues<Device, F, Reduction> m_block;
  Table<Device, least_columns<Reduction> == max_columns ? max_columns : 0> m_table;
  RowSums<Device, fence> m_sums;
};

/// A walk of Nothing only collects.
template <class Device, Fence fence>
struct ReduceKernel {
  template <class WalkType, class Functor, class Reduction>
  REDUCEX_IMPL_DEVICE static void run(const Plan& plan, const WalkType& walk,
                                      const Functor& functor, const Reduction& reduction) {
    using F = Plain<decltype(Gpu::unstage(functor))>;
    BlockReduction<Device, fence, F, Reduction>(plan, Gpu::unstage(functor), reduction).run(walk);
  }
};

}  // namespace ReduceX::Impl::Gpu
