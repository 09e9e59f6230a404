#pragma once

#include <ReduceX/algorithm/bins/Bins.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>

namespace ReduceX::Impl {

inline constexpr const char* binned_function = "ReduceX::BinnedReduction";

/// Owns the common bins of one ordinary result.
template <class Reducer, class Memory>
class BinStore {
  using Value = typename Bins<Reducer>::value_type;

 public:
  BinStore(const std::string& label, std::uint64_t count, Home<Memory> home)
      : m_subject{Caller{binned_function, label}.name(), "bin", count},
        m_faults(home.instance(), label) {
    allocate_cells(m_subject, sizeof(Value), [&] {
      m_values =
          Unseen::zeros<decltype(m_values)>(home.instance(), buffer_label("bins", label), count);
    });
    home.instance().fence();
  }
  const Subject& subject() const { return m_subject; }

  template <class Instance>
  Bins<Reducer> start(const Instance& space) const {
    Unseen::fill(space, m_values, Bins<Reducer>::impl_identity());
    m_faults.clear(space);
    return {{m_values.data(), m_faults.notes(), m_subject.count}, Sharing::everybody};
  }
  template <class Instance>
  void check(const Instance& space) const {
    throw_faults(m_faults.read(space), m_subject);
  }
  template <class Instance, class View>
  void finish(const Instance& space, const View& results) const {
    check(space);
    Unseen::copy(space, results, m_values);
  }

 private:
  Subject m_subject;
  Faults<Memory> m_faults;
  Kokkos::View<Value*, Memory> m_values;
};

template <class T, class Space, class Memory>
class BinStore<ExactSum<T, Space>, Memory> {
 public:
  BinStore(const std::string& label, std::uint64_t count, Home<Memory> home)
      : m_cells(binned_function, label,
                {Shape{1, {count}}, false, ComponentsOf<T>::count, {}, {}, true}, home) {}
  Subject subject() const { return m_cells.subject(binned_function); }

  template <class Instance>
  Bins<ExactSum<T, Space>> start(const Instance& space) const {
    m_cells.reset(space, binned_function);
    return {m_cells.cells().digits, m_cells.cells().size, Sharing::everybody};
  }
  template <class Instance>
  void check(const Instance& space) const {
    m_cells.check(space, binned_function);
  }
  template <class Instance, class View>
  void finish(const Instance& space, const View& results) const {
    static_assert(
        Kokkos::SpaceAccessibility<Instance, typename View::memory_space>::accessible,
        "ReduceX::BinnedReduction: the policy's execution space cannot access the results");
    m_cells.round_into(space, binned_function, results, false);
  }

 private:
  mutable CellStore<typename ComponentsOf<T>::Scalar, Memory> m_cells;
};

}  // namespace ReduceX::Impl
