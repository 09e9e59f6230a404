#include "Comparison.hpp"

#include <algorithm>

namespace ReduceX::Trace {

namespace {

class Comparer {
 public:
  Comparer(Reader& a, Reader& b, const Options& options) : m_logs{&a, &b}, m_options(options) {
    m_result.paths = {a.path(), b.path()};
    m_result.any_order = options.any_order;
    m_result.any_layout = options.any_layout || a.survey().has_gpu != b.survey().has_gpu;
    m_result.has_gpu = a.survey().has_gpu || b.survey().has_gpu;
    const Filters& filters = a.header().filters;
    m_result.has_filters =
        !(filters.views + filters.skip + filters.kernels + filters.window).empty() ||
        !options.views.only.empty() || !options.views.skip.empty();
    m_result.is_cut_off = {!a.survey().has_end, !b.survey().has_end};
    m_matching = m_result.any_layout ? by_label() : by_allocation();
    for (const std::size_t run : {0, 1}) {
      for (const std::string& label : m_logs[run]->survey().unrounded)
        m_result.left_out.emplace(label, "it holds unrounded sums, whose bytes may differ");
    }
    fetch(0), fetch(1);
  }

  Comparison run() {
    const auto& [a, b] = m_steps;
    bool has_ended = false;
    while (a && b && !has_ended && (!m_result.parting || m_options.lists)) {
      const bool may_be_alone = m_matching->may_be_alone(*a) || m_matching->may_be_alone(*b);
      if (a->kind == b->kind && m_matching->are_twins(*a, *b) &&
          !(may_be_alone && m_result.any_layout)) {
        has_ended = a->kind == Kind::end;
        take_both();
      } else if (may_be_alone) {
        take_alone(m_matching->may_be_alone(*a) ? 0 : 1);
      } else {
        find(m_result.parting, true, {outline_of(*a), {}, outline_of(*b)});
        break;
      }
    }
    if (has_ended) find(m_result.order, false, {}), find(m_result.parting, true, {});
    m_result.left_out.merge(m_matching->left_out), m_result.passing = m_matching->passing;
    return m_result;
  }

 private:
  bool takes(const std::string& label) const {
    return m_options.views.takes(label) && m_result.left_out.count(unmirrored(label)) == 0;
  }

  /// Takes a log's step without the Views that are left out, and passes over copies to those.
  void fetch(std::size_t run) {
    auto& step = m_steps[run];
    for (; (step = m_logs[run]->step()); m_logs[run]->advance()) {
      m_result.unread.insert(step->unread.begin(), step->unread.end());
      auto& views = step->views;
      views.erase(std::remove_if(views.begin(), views.end(),
                                 [&](const ViewState& view) { return !takes(view.label); }),
                  views.end());
      for (const ViewState& view : views) {
        if (run == 0 && view.label.empty() && !is_blank(view))
          m_first_writers.try_emplace(view.instance, outline_of(*step));
      }
      if (step->is_kernel() || step->kind == Kind::end || takes(step->label)) return;
      m_matching->take_alone(run, *step);
    }
  }

  void take_alone(std::size_t run) {
    m_matching->take_alone(run, *m_steps[run]);
    m_logs[run]->advance();
    fetch(run);
  }

  void take_both() {
    const Step& step = *m_steps[0];
    std::array<std::vector<Difference>, 2> found;  // In order, and in values.
    for (Difference& view : m_matching->take_both(step, *m_steps[1])) {
      const auto writer = m_first_writers.find(view.view().instance);
      if (view.view().label.empty() && writer != m_first_writers.end())
        view.first_writer = writer->second;
      found[view.is_of_values() ? 1 : 0].push_back(view);
      if (m_options.lists &&
          m_listed
              .emplace(view.view().label, view.view().label.empty() ? view.view().instance : 0,
                       view.is_of_values())
              .second) {
        view.lone_step = view.lone_step.value_or(outline_of(step));
        m_result.list.push_back(view);
      }
    }
    if (!found[0].empty()) find(m_result.order, false, {outline_of(step), found[0]});
    if (!found[1].empty()) find(m_result.parting, true, {outline_of(step), found[1]});
    if (!m_result.parting) count(step);
    if (step.kind == Kind::free && step.label.empty()) m_first_writers.erase(step.call);
    if (step.kind == Kind::end) return;
    m_logs[0]->advance(), m_logs[1]->advance(m_logs[0]);
    fetch(0), fetch(1);
  }

  void count(const Step& step) {
    m_result.fingerprints += step.views.size();
    m_result.copies += step.kind == Kind::deep_copy ? 1 : 0;
    if (!step.is_kernel() || is_of_library(step.label)) return;
    m_past.kernels = ++m_result.kernels, m_past.last_kernel = outline_of(step);
    // Kokkos does not tell where a result goes. If it went to a View, that is most often tiny.
    const auto [writes, writes_much] = std::pair(
        std::any_of(step.views.begin(), step.views.end(), [](auto& v) { return !is_blank(v); }),
        std::any_of(step.views.begin(), step.views.end(),
                    [](auto& v) { return !is_blank(v) && v.bytes > 64; }));
    if (writes) m_past.fresh_scalars.clear();
    if (step.kind != Kind::parallel_reduce || (writes && !writes_much)) return;
    m_result.scalars[step.label] = outline_of(step);
    if (!step.is_exact) m_past.last_scalar = m_past.fresh_scalars[step.label] = outline_of(step);
  }

  /// Keeps the first finding of its sort. A change that only one run has made comes before it,
  /// unless host code may have made that.
  void find(std::optional<Finding>& first, bool of_values, const Finding& here) {
    if (first || m_result.parting) return;
    Finding finding = m_past;
    finding.step = here.step, finding.views = here.views, finding.other = here.other;
    std::vector<Difference> lone = here.views;
    if (!m_result.any_layout || here.views.empty()) {
      for (const Difference& view : m_matching->unanswered()) lone.push_back(view);
    }
    bool blames_lone_step = false;
    for (const Difference& view : lone) {
      if (!view.lone_step || view.is_of_values() != of_values ||
          (blames_lone_step && finding.step.number <= view.lone_step->number))
        continue;
      blames_lone_step = true;
      finding.step = *view.lone_step, finding.views = {view}, finding.other.reset();
    }
    if (!finding.views.empty() || finding.other) first = finding;
  }

  std::array<Reader*, 2> m_logs;
  const Options& m_options;
  std::array<std::optional<Step>, 2> m_steps;
  std::unique_ptr<Matching> m_matching;
  std::map<std::uint64_t, Step> m_first_writers;  ///< Of the Views with no label, by instance.
  std::set<std::tuple<std::string, std::uint64_t, bool>> m_listed;
  Finding m_past;  ///< What a finding at this step would say of those before it.
  Comparison m_result;
};

}  // namespace

Comparison compare(Reader& a, Reader& b, const Options& options) {
  return Comparer(a, b, options).run();
}

}  // namespace ReduceX::Trace
