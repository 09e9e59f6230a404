#include "Comparison.hpp"

#include <algorithm>
#include <map>

namespace ReduceX::Trace {

namespace {

using Key = std::pair<std::string, std::uint64_t>;

/// Numbers can look like pointers in one run alone, so either fingerprint can show equality.
bool are_equal(const ViewPair& pair) {
  const auto& [a, b] = pair;
  return a && b && a->bytes == b->bytes &&
         (a->digest.fingerprint == b->digest.fingerprint ||
          a->digest.portable == b->digest.portable);
}

/// A log has a kernel of Kokkos's or ReduceX's only if some View has changed since the last step,
/// so it can be in one log alone.
bool may_be_alone(const std::optional<Step>& step) {
  return step && step->is_kernel() && is_of_library(step->label);
}

class Comparer {
 public:
  Comparer(Reader& a, Reader& b) : m_logs{&a, &b} { m_result.paths = {a.path(), b.path()}; }

  Comparison run() {
    const std::optional<Step>&a = m_logs[0]->step(), &b = m_logs[1]->step();
    while (a && b) {
      if (a->kind == b->kind && a->label == b->label) {
        if (!take_both()) return m_result;
      } else if (may_be_alone(a) || may_be_alone(b)) {
        take_alone(may_be_alone(a) ? 0 : 1);
      } else {
        break;
      }
    }
    m_result.steps = {a, b};
    m_result.outcome = a && b ? Comparison::Outcome::other_steps : Comparison::Outcome::cut_off;
    if (a && b) blame_lone_step();
    return m_result;
  }

 private:
  struct Followed {
    ViewPair pair;
    /// A step of one run alone that changed it. The other run may show the same change later.
    std::optional<Step> lone_step;
  };

  /// Notes the Views of a log's step, and adds those whose bytes have changed to `changed`.
  void note(std::size_t run, std::set<Key>& changed) {
    const Step& step = *m_logs[run]->step();
    m_result.unread.insert(step.unread.begin(), step.unread.end());
    for (const ViewState& view : step.views) {
      const Key key{view.label, view.instance};
      std::optional<ViewState>& state = m_views[key].pair[run];
      // The portable fingerprint alone changes when the target of a stored pointer is freed.
      if (!state || state->digest.fingerprint != view.digest.fingerprint) changed.insert(key);
      state = view;
    }
  }

  void take_alone(std::size_t run) {
    std::set<Key> changed;
    note(run, changed);
    for (const Key& key : changed) {
      Followed& view = m_views[key];
      if (are_equal(view.pair)) {
        view.lone_step.reset();
      } else if (!view.lone_step) {
        view.lone_step = m_logs[run]->step();
      }
    }
    m_logs[run]->advance();
  }

  /// Returns whether there is more to compare.
  bool take_both() {
    const Step& step = *m_logs[0]->step();
    std::set<Key> changed;
    note(0, changed);
    note(1, changed);
    const Key freed[] = {{step.label, step.call}, {step.label, m_logs[1]->step()->call}};
    if (step.kind == Kind::free && m_views.count(freed[0]) != 0 && m_views[freed[0]].lone_step)
      changed.insert(freed[0]);

    for (const Key& key : changed) {
      Followed& view = m_views[key];
      if (are_equal(view.pair)) {
        view.lone_step.reset();
      } else {
        m_result.views.push_back(view.pair);
      }
    }
    if (!m_result.views.empty()) {
      m_result.outcome = Comparison::Outcome::other_views;
      m_result.steps = {step, m_logs[1]->step()};
    }
    if (m_result.differs() || step.kind == Kind::end) {
      blame_lone_step();
      m_result.fingerprints += changed.size();
      return false;
    }

    count(step, changed.size());
    if (step.kind == Kind::free && freed[0] == freed[1]) m_views.erase(freed[0]);
    m_logs[0]->advance();
    m_logs[1]->advance(m_logs[0]);
    return true;
  }

  void count(const Step& step, std::size_t fingerprints) {
    m_result.fingerprints += fingerprints;
    m_result.copies += step.kind == Kind::deep_copy ? 1 : 0;
    if (!step.is_kernel() || is_of_library(step.label)) return;
    ++m_result.kernels;
    m_result.last_kernel = step;
    if (step.kind != Kind::parallel_for) m_result.last_reduction = step;
  }

  /// A change by a lone step that the other run never made comes before any other difference.
  void blame_lone_step() {
    for (const auto& [key, view] : m_views) {
      if (!view.lone_step) continue;
      if (m_blames_lone_step && m_result.steps[0]->number <= view.lone_step->number) continue;
      m_blames_lone_step = true;
      m_result.outcome = Comparison::Outcome::other_views;
      m_result.steps[0] = view.lone_step;
      m_result.views = {view.pair};
    }
  }

  std::array<Reader*, 2> m_logs;
  std::map<Key, Followed> m_views;
  Comparison m_result;
  bool m_blames_lone_step = false;
};

}  // namespace

Comparison compare(Reader& a, Reader& b) { return Comparer(a, b).run(); }

}  // namespace ReduceX::Trace
