#pragma once

#include <ReduceX/algorithm/scatter/Kernels.hpp>
#include <ReduceX/algorithm/scatter/gpu/LevelStore.hpp>

namespace ReduceX::Impl {

/// What the user has asked of a scatter.
struct CellForm {
  static constexpr std::uint64_t every_cell = ~std::uint64_t{0};

  std::string label;
  Shape shape;
  bool column_major = false;
  std::optional<std::uint64_t> wide_cells = {};
};

/// Owns a scatter's cells, runs the kernels over all of them, and tells their faults. It uses only
/// the instances that it is given, which must reach the cells. Each `function` begins a message.
template <class T, class Memory>
class CellStore {
  using Own = Cells<T, Memory>;
  using Owner = std::conditional_t<Own::on_host, Host::ThreadCells<T>, LevelStore<T, Memory>>;
  static constexpr bool has_device =
      !std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;

 public:
  CellStore() = default;
  /// It is to take over the sums of `before`.
  template <class Instance>
  CellStore(const Instance& space, const CellForm& form, unsigned components,
            [[maybe_unused]] const CellStore* before)
      : m_form(form),
        m_home(Home<Memory>::of_instance(space)),
        m_report(make_beacon<Report, has_device>()) {
    const std::uint64_t size = form.shape.size(),
                        wide = std::min(form.wide_cells.value_or(0), size);
    const std::uint64_t last = form.shape.extent[std::max(form.shape.rank, 1U) - 1];
    const bool has_columns = !Own::on_host && components == 1 && last > 1 && last <= max_row;
    m_numbering.columns = has_columns ? static_cast<unsigned>(last) : Own::on_host ? 1 : components;
    m_numbering.bits = static_cast<unsigned>(bit_width(2 * m_numbering.columns - 1) - 1);
    m_numbering.rows = size * components / m_numbering.columns;
    m_form.shape = form.shape.dense(form.column_major, form.shape.rank - (has_columns ? 1 : 0),
                                    Own::on_host ? components : 1U << m_numbering.bits);
    m_cells = {nullptr, nullptr, m_report.get(), size, m_form.shape.flat_step(), components};

    using Sizes = LevelStore<T, Memory>;
    const std::size_t bytes =
        Own::on_host ? 16 : Sizes::bytes_a_sum + (wide == size ? Sizes::bytes_a_slot : 0);
    allocate_cells(subject("ReduceX::ExactScatter"), bytes * components, [&] {
      if constexpr (Own::on_host) {
        m_cells.base = &m_owner.emplace(m_form.shape, m_numbering.rows);
      } else {
        m_owner.emplace(space, form.label, m_form.shape, m_numbering,
                        form.wide_cells ? std::optional(wide * components) : std::nullopt,
                        before->m_owner ? before->m_owner->grown_sums() : 0);
        m_cells.base = m_owner->cells(), m_cells.words = m_owner->words();
      }
    });
  }
  CellStore(const CellStore&) = delete;
  CellStore& operator=(const CellStore&) = delete;

  /// Nobody is left to throw a fault to, so one that is still untold ends the program.
  ~CellStore() {
    const char* const function = "ReduceX::~ExactScatter";
    try {
      if constexpr (Own::on_host) {
        if (m_owner) throw_untold(m_owner->notes, function);
      } else if (m_owner) {
        Kokkos::fence();  // A kernel may still use the cells.
        const auto space = m_home.instance();
        const Notes notes = Unseen::fetch(space, &m_cells.base->notes);
        const Report report = *m_report;
        if (m_owner->shares_a_pool()) sweep<Sweep::reset>(space, whole()), space.fence();
        m_owner->lay_out(space, notes.usage);
        *m_report = report;
        throw_untold(notes, function);
      }
    } catch (const std::exception& error) {
      if (std::uncaught_exceptions() == 0) Kokkos::abort(error.what());
    }
  }

  const CellForm& form() const { return m_form; }
  Home<Memory> home() const { return m_home; }
  const Own& cells() const { return m_cells; }
  Subject subject(const char* function) const {
    return {Caller{function, m_form.label}.name(), "cell", m_cells.size, Memory::name()};
  }
  std::size_t bytes_per_cell() const {
    return m_cells.size == 0 ? 0 : (m_owner->bytes() - 1) / m_cells.size + 1;
  }
  std::uint64_t wide_cells() const {
    if constexpr (!Own::on_host) return m_owner ? m_owner->wide_sums() / m_cells.components : 0;
    return m_cells.size;
  }

  /// A `round` waits. A `drain` waits only to throw, and leaves the cells zero even then.
  template <Sweep What, class Instance, class View>
  void round_into(const Instance& space, const char* function, const View& view, bool adds) {
    const auto target = Target<T>::of(reinterpret_cast<T*>(view.data()), adds, m_numbering,
                                      m_form.shape, m_cells.components, Shape::of(view));
    if (Impl::peek(m_report->strayed) != 0) {
      m_told = 0;
      What == Sweep::drain ? reset(space, function) : check(space, function);
    }
    if constexpr (Own::on_host) m_owner->flush();
    if (!Own::on_host || m_cells.base->notes.usage.may_have_bounds())
      sweep<Sweep::survey>(space, target);
    if constexpr (What == Sweep::drain) return end_step<What>(space, function, target);
    sweep<Sweep::round>(space, target);
    check(space, function);
  }

  /// No kernel can have seen that a term has strayed, so that is not forgotten untold.
  template <class Instance>
  void reset(const Instance& space, const char* function) {
    const FaultNotes strayed{
        std::exchange(m_report->strayed, 0) != 0 ? FaultNotes::bit(Fault::strayed) & ~m_told : 0,
        {}};
    end_step<Sweep::reset>(space, function, whole());
    if (strayed.has_any()) throw_faults(strayed, subject(function));
  }

  /// Waits, and throws what an earlier drain has met, or else any fault since the last reset.
  /// Unless it `repeats`, it passes over those that it has thrown before.
  template <class Instance>
  void check(const Instance& space, const char* function, bool repeats = true) {
    const Notes notes = Unseen::fetch(space, &m_cells.base->notes);
    adapt(space, notes);
    throw_held(space, function);
    if (repeats) m_told = 0;
    throw_untold(notes, function);
  }

  /// Throws, once, a fault that a drain is known to have met.
  template <class Instance>
  void throw_held(const Instance& space, const char* function) {
    if (!m_report->held.faults.has_any()) return;
    Unseen::loop(space, 1, ReleaseDrains{&m_cells.base->notes.faults.kinds});
    const Notes met = std::exchange(m_report->held, {});
    adapt(space, met);
    space.fence();
    throw_faults(met.faults, subject(function));
  }

 private:
  Target<T> whole() const { return {nullptr, false, m_numbering, 0, 0, true, {}}; }

  template <Sweep What, class Instance>
  void sweep(const Instance& space, const Target<T>& target) const {
    const std::uint64_t grain = Own::on_host ? Host::ThreadCells<T>::grain : 1;
    const std::uint64_t count = target.is_linear
                                    ? ((m_numbering.rows << m_numbering.bits) + grain - 1) / grain
                                    : m_cells.size * m_cells.components;
    // A survey mostly ends at once, which so few threads do soon.
    const std::uint64_t threads =
        std::clamp<std::uint64_t>(count, 1, What == Sweep::survey ? 1 << 17 : count + 1);
    Unseen::loop(space, threads, SweepSums<T, Memory, What>{m_cells, target, count, threads});
  }

  /// A fault that this very kernel meets is left for the next call, on a host as on a GPU.
  template <Sweep What, class Instance>
  void end_step(const Instance& space, const char* function, const Target<T>& target) {
    const bool was_held = m_report->held.faults.has_any();
    sweep<What>(space, target);
    m_told = 0;
    if constexpr (Own::on_host) {
      Impl::end_step(m_cells.base->notes, *m_report, What == Sweep::drain);
    } else {
      const Usage last{0, 0, 0, Impl::peek(m_report->last.favoured),
                       Impl::peek(m_report->last.rows_apart)};
      m_owner->lay_out(space, last), m_owner->adapt(space, last, false);
    }
    if (was_held) throw_held(space, function);
  }

  template <class Instance>
  void adapt(const Instance& space, const Notes& notes) {
    if constexpr (!Own::on_host)
      m_owner->adapt(space, notes.usage,
                     (notes.faults.kinds & FaultNotes::bit(Fault::in_doubt)) != 0);
  }

  void throw_untold(const Notes& notes, const char* function) {
    FaultNotes faults = m_report->held.faults.has_any() ? m_report->held.faults : notes.faults;
    if (m_report->strayed != 0) faults.kinds |= FaultNotes::bit(Fault::strayed);
    faults.kinds &= ~std::exchange(m_told, m_told | faults.kinds);
    if (faults.has_any()) throw_faults(faults, subject(function));
  }

  CellForm m_form;
  Home<Memory> m_home;
  std::shared_ptr<Report> m_report;
  Numbering m_numbering;
  std::optional<Owner> m_owner;
  Own m_cells;
  std::uint64_t m_told = 0;  ///< The faults of this step that have been thrown.
};

}  // namespace ReduceX::Impl
