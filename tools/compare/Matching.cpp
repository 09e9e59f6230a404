#include "Matching.hpp"

#include <set>
#include <utility>

#include "../log/Patterns.hpp"
#include "../trace/Words.hpp"
#include "Names.hpp"

namespace ReduceX::Trace {

namespace {

using Key = std::pair<std::string, std::uint64_t>;

class ByAllocation final : public Matching {
 public:
  /// A log has a kernel of Kokkos's or ReduceX's only if some View has changed since the last step.
  bool may_be_alone(const Step& step) const override {
    return step.is_kernel() && is_of_library(step.label);
  }
  bool are_twins(const Step& a, const Step& b) const override { return a.label == b.label; }

  void take_alone(std::size_t run, const Step& step) override {
    for (const ViewState& state : step.views) {
      Difference& view = m_views[{state.label, state.instance}];
      const bool was_of_values = view.lone_step && view.is_of_values();
      if (!note(run, state)) continue;
      if (view.cause() == Cause::none) {
        view.lone_step.reset();
      } else if (!view.lone_step || view.is_of_values() != was_of_values) {
        view.lone_step = outline_of(step);
      }
    }
  }

  std::vector<Difference> take_both(const Step& a, const Step& b) override {
    std::map<Key, bool> changed;  // With whether a lone step had left other values.
    for (const std::size_t run : {0, 1}) {
      for (const ViewState& state : (run == 0 ? a : b).views) {
        const Key key{state.label, state.instance};
        const bool was_of_values = m_views[key].lone_step && m_views[key].is_of_values();
        if (note(run, state)) changed.emplace(key, was_of_values);
      }
    }
    const auto freed = a.kind == Kind::free ? m_views.find({a.label, a.call}) : m_views.end();
    if (freed != m_views.end() && freed->second.lone_step)
      changed.emplace(freed->first, freed->second.is_of_values());

    std::vector<Difference> found;
    for (const auto& [key, was_of_values] : changed) {
      Difference& view = m_views[key];
      if (view.is_of_values() != was_of_values) view.lone_step.reset();
      if (view.cause() != Cause::none) found.push_back(view);
      view.lone_step.reset();
    }
    if (freed != m_views.end() && a.call == b.call) m_views.erase(freed);
    return found;
  }

  std::vector<Difference> unanswered() const override {
    std::vector<Difference> all;
    for (const auto& [key, view] : m_views) {
      if (view.lone_step) all.push_back(view);
    }
    return all;
  }

 private:
  /// Returns whether its bytes have changed. The portable fingerprint alone changes when the target
  /// of a stored pointer is freed.
  bool note(std::size_t run, const ViewState& state) {
    const auto old = std::exchange(m_views[{state.label, state.instance}].pair[run], state);
    return !old || old->digest.fingerprint != state.digest.fingerprint;
  }

  std::map<Key, Difference> m_views;
};

class ByLabel final : public Matching {
 public:
  bool may_be_alone(const Step& step) const override {
    return step.kind != Kind::end && (!step.is_kernel() || is_of_library(step.label));
  }
  /// Compilers name a functor differently.
  bool are_twins(const Step& a, const Step& b) const override {
    return a.label == b.label || functor_of(a.label) || functor_of(b.label);
  }

  void take_alone(std::size_t run, const Step& step) override {
    for (const ViewState& state : step.views) {
      if (note(run, state) && step.is_kernel()) await(run, state, step);
    }
    if (step.kind == Kind::free)
      m_labels[unmirrored(step.label)].free(run, {step.label, step.call});
  }

  // On a CPU a mirror is its View, so what only one run shows at a kernel may be host code's work,
  // which the other shows at its next copy.
  std::vector<Difference> take_both(const Step& a, const Step& b) override {
    std::array<std::vector<const ViewState*>, 2> changed;
    for (const std::size_t run : {0, 1}) {
      for (const ViewState& state : (run == 0 ? a : b).views) {
        if (note(run, state) && a.is_kernel()) changed[run].push_back(&state);
      }
    }
    std::map<std::string, Difference> unmatched;
    for (const std::size_t run : {0, 1}) {
      for (const ViewState* state : changed[run]) {
        const std::string label = unmirrored(state->label);
        if (!m_labels[label].holds(1 - run, *state)) unmatched[label].pair[run] = *state;
      }
    }
    std::vector<Difference> found;
    for (auto& [label, view] : unmatched) {
      const auto& [first, second] = view.pair;
      if (!first || !second) {
        await(first ? 0 : 1, view.view(), a);
      } else if (is_comparable(label, view)) {
        found.push_back(view);
      }
    }
    for (const Difference& view : found.empty() ? found : unanswered())
      passing.emplace(unmirrored(view.view().label), *view.lone_step);
    return found;
  }

  std::vector<Difference> unanswered() const override {
    std::vector<Difference> all;
    for (const auto& [name, label] : m_labels) {
      if (label.waiting && left_out.count(name) == 0) all.push_back(*label.waiting);
    }
    return all;
  }

 private:
  /// The Views of one label and their mirrors, by the sums that no layout changes.
  struct Label {
    std::array<std::map<Key, std::uint64_t>, 2> alive;
    std::array<std::multiset<std::uint64_t>, 2> contents;
    std::array<std::optional<ViewState>, 2> latest;
    std::optional<Difference> waiting;
    std::uint64_t awaited = 0;

    bool holds(std::size_t run, const ViewState& state) const {
      return contents[run].find(state.digest.words4) != contents[run].end() ||
             (latest[run] && latest[run]->digest.words4 == state.digest.words4);
    }
    void free(std::size_t run, const Key& key) {
      if (const auto node = alive[run].extract(key))
        contents[run].erase(contents[run].find(node.mapped()));
    }
  };

  /// Returns whether it holds something new. A View counts only once it has been written.
  bool note(std::size_t run, const ViewState& state) {
    Label& label = m_labels[unmirrored(state.label)];
    if (is_blank(state) && label.alive[run].count({state.label, state.instance}) == 0) return false;
    const bool is_new = !label.holds(run, state);
    label.free(run, {state.label, state.instance});
    label.contents[run].insert(label.alive[run][{state.label, state.instance}] =
                                   state.digest.words4);
    label.latest[run] = state;
    if (label.waiting && label.holds(1 - run, state)) {
      // What the one run had may have been overwritten before the other could show it.
      if (label.awaited != state.digest.words4)
        passing.emplace(unmirrored(state.label), *label.waiting->lone_step);
      label.waiting.reset();
    }
    return is_new;
  }

  void await(std::size_t run, const ViewState& state, const Step& step) {
    const std::string name = unmirrored(state.label);
    Label& label = m_labels[name];
    if (label.waiting || label.holds(1 - run, state)) return;
    Difference view{label.latest, outline_of(step)};
    view.pair[run] = state;
    // The other run may not have read a View on the host yet.
    if (!view.pair[1 - run] || is_comparable(name, view))
      label.waiting = view, label.awaited = state.digest.words4;
  }

  bool is_comparable(const std::string& label, const Difference& view) {
    for (const auto& state : view.pair) {
      if (state->digest.portable != state->digest.fingerprint)
        left_out.emplace(label, "it holds pointers");
    }
    if (view.cause() == Cause::size)
      left_out.emplace(label, "its size differs, as that of a padded View does");
    return left_out.count(label) == 0;
  }

  std::map<std::string, Label> m_labels;
};

}  // namespace

// Numbers can look like pointers in one run alone, so either fingerprint can show equality.
Cause Difference::cause() const {
  const auto& [a, b] = pair;
  if (!a || !b) return Cause::absent;
  if (a->bytes != b->bytes) return Cause::size;
  if (a->digest.fingerprint == b->digest.fingerprint || a->digest.portable == b->digest.portable)
    return Cause::none;
  if (a->digest.words4 != b->digest.words4) return Cause::values;
  return a->digest.words8 == b->digest.words8 ? Cause::order8 : Cause::order4;
}

Step outline_of(const Step& step) {
  Step outline{step.kind, step.label, step.call, step.number, step.after_gap, step.regions};
  outline.is_exact = step.is_exact;
  return outline;
}

bool is_blank(const ViewState& view) {
  WordSums filled{};
  filled.add(0, std::uint64_t{0x0101010101010101} * fill_byte);
  return view.digest.words4 == 0 || view.digest.words4 == filled.words4 * (view.bytes / 8);
}

std::unique_ptr<Matching> by_allocation() { return std::make_unique<ByAllocation>(); }
std::unique_ptr<Matching> by_label() { return std::make_unique<ByLabel>(); }

}  // namespace ReduceX::Trace
