#include "Report.hpp"

#include <algorithm>

#include "Names.hpp"

namespace ReduceX::Trace {

namespace {

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string kernel_named(const std::string& label) {
  const auto functor = functor_of(label);
  return functor ? "of " + in_quotes(*functor) : in_quotes(label);
}

std::string phrase_for(const Step& step) {
  if (step.kind == Kind::end) return "the end of the trace";
  if (step.kind == Kind::free) return "the freeing of the View " + in_quotes(step.label);
  return name_of(step.kind) +
         (step.is_kernel() ? " " + kernel_named(step.label) : " to " + in_quotes(step.label)) +
         ", call " + std::to_string(step.call);
}

std::string when(const Step& step) {
  return (step.kind < Kind::free ? "after " : "at ") + phrase_for(step);
}

template <class Range, class Name>
std::string joined(const Range& range, const char* between, const Name& name) {
  std::string text;
  for (const auto& each : range) text += (text.empty() ? "" : between) + name(each);
  return text;
}

std::string line(const std::string& heading, const std::string& text) {
  return "  " + heading + std::string(9 - heading.size(), ' ') + text + "\n";
}

std::string place_of(const Step& step, const std::optional<Step>& last_kernel) {
  std::string place = "kernel " + std::to_string(step.number) + " of the run";
  if (!step.is_kernel() || is_of_library(step.label)) {
    place = step.number == 0 ? "before the program's first kernel" : "after " + place;
    if (last_kernel && last_kernel->number == step.number)
      place += ", which is " + phrase_for(*last_kernel);
  }
  return line("Place:", place) +
         line("Regions:", step.regions.empty() ? "none" : joined(step.regions, " > ", in_quotes));
}

std::string difference_of(const Difference& difference, const Comparison& comparison) {
  const auto& [a, b] = difference.pair;
  const auto& paths = comparison.paths;
  const ViewState& view = difference.view();
  std::string name = in_quotes(view.label);
  if (view.label.empty()) {
    name = "an unlabelled View of " + counted(view.bytes, "byte", "bytes");
    if (difference.first_writer)
      name += ", first written by " + phrase_for(*difference.first_writer) + ",";
  } else if (view.instance != 1 && !comparison.any_layout) {
    name += " (allocation " + std::to_string(view.instance) + " with this label)";
  }
  switch (difference.cause()) {
    case Cause::absent:
      return name + (comparison.any_layout ? " is written only in " : " is only in ") +
             paths[a ? 0 : 1];
    case Cause::size:
      return name + " has " + std::to_string(view.bytes) + " bytes in " + paths[0] + ", and " +
             std::to_string(b->bytes) + " in " + paths[1];
    case Cause::order8:
      return name + " holds the same 8-byte words in another order";
    case Cause::order4:
      return name + " holds the same 4-byte words in another order";
    default:
      return name + " holds other values";
  }
}

const char* remedy_for(const Step& step) {
  if (step.is_exact)
    return "Its sums are exact, so its terms differ. Look for an inner sum, atomics, or a scalar "
           "that it was given: docs/guarantees.md.";
  // Kokkos's kernels that set or copy a View compute nothing.
  switch (step.label.rfind("Kokkos::View", 0) == 0 ? Kind::deep_copy : step.kind) {
    case Kind::parallel_for:
      return "If it adds floating-point numbers atomically or through a ScatterView, make those "
             "sums exact: docs/scatter.md.";
    case Kind::parallel_reduce:
      return "If the View is the result, reduce with ReduceX::ExactSum: docs/getting-started.md. "
             "If the kernel adds to it atomically: docs/scatter.md.";
    case Kind::parallel_scan:
      return "Scan with ReduceX::ExactSum: docs/scans.md.";
    default:
      return "No kernel did this. Look at what host code, MPI or another library wrote before: "
             "docs/tracing.md.";
  }
}

std::string scalar_remedy(const Finding& finding, const char* lead) {
  if (finding.fresh_scalars.empty()) return "";
  return line("Remedy:", lead + std::string(" Reduce with ReduceX::ExactSum in ") +
                             joined(finding.fresh_scalars, "; and in ",
                                    [](const auto& each) { return phrase_for(each.second); }) +
                             ".");
}

std::string scalar_note(const Finding& finding) {
  if (!finding.fresh_scalars.empty() || !finding.last_scalar) return "";
  return line("Note:", "A scalar is not seen until it reaches a View. The last to make one was " +
                           phrase_for(*finding.last_scalar) + ".");
}

std::string remedies_for(const Finding& finding, const Comparison& comparison) {
  const auto has = [&](Cause least, Cause most) {
    return std::any_of(finding.views.begin(), finding.views.end(), [&](const Difference& view) {
      return view.cause() >= least && view.cause() <= most;
    });
  };
  std::string text;
  if (has(Cause::size, Cause::absent) && !comparison.any_layout)
    text += line("Remedy:",
                 "If such a View depends on the number of threads, leave it out with --skip.");
  if (has(Cause::order8, Cause::order4) && !comparison.any_order)
    text += line("Remedy:",
                 "Another order, as after an atomic counter, needs a sort and not an exact sum. If "
                 "it does not matter, give --any-order.");
  if (has(Cause::values, Cause::values)) {
    text += scalar_remedy(finding, "It may have been given a scalar that differs.");
    if (comparison.order || comparison.any_layout)
      text += line("Remedy:",
                   comparison.any_layout
                       ? "A CPU and a GPU differ in sums over vector lanes, in functions such as "
                         "cbrt, and in fused multiply-adds: docs/guarantees.md."
                       : "A list of indices follows the order; leave it out with --skip. A loop "
                         "that sums in the stored order needs an exact sum: docs/cookbook.md.");
    text += line("Remedy:", remedy_for(finding.step)) + scalar_note(finding);
  }
  if (finding.step.after_gap)
    text += line("Note:",
                 "The tool passed over kernels before this one, and any of them can be the cause.");
  return text;
}

std::string summary_of(const Finding& finding, const Comparison& comparison) {
  if (finding.other) {
    const auto is_of_view = [](const Step& step) {
      return !step.is_kernel() && step.kind != Kind::end;
    };
    return (is_of_view(finding.step) || is_of_view(*finding.other)
                ? "The runs take different steps, after "
                : "The runs launch different kernels, after ") +
           counted(finding.kernels, "kernel", "kernels") + " with equal values.\n";
  }
  const bool is_second = comparison.order && &finding != &*comparison.order;
  return (is_second ? "Taken in any order, the values first differ "
          : comparison.order && comparison.any_order ? "The order first differs "
                                                     : "The runs first differ ") +
         when(finding.step) + ".\n";
}

std::string details_of(const Finding& finding, const Comparison& comparison) {
  std::string text;
  if (finding.other) {
    for (const std::size_t run : {0, 1}) {
      const Step& step = run == 0 ? finding.step : *finding.other;
      text += line("Next:", comparison.paths[run] + " has " + phrase_for(step)) +
              place_of(step, finding.last_kernel);
    }
    return text + scalar_remedy(finding, "A scalar may have steered them.") + scalar_note(finding);
  }
  for (const Difference& view : finding.views)
    text += line("View:", difference_of(view, comparison));
  return place_of(finding.step, finding.last_kernel) + text + remedies_for(finding, comparison);
}

std::string verdict_of(const Comparison& comparison) {
  const auto [a, b] = comparison.is_cut_off;
  const std::string extent = counted(comparison.kernels, "kernel", "kernels") + " and " +
                             counted(comparison.copies, "copy", "copies") + ", with " +
                             counted(comparison.fingerprints, "fingerprint", "fingerprints") +
                             ".\n";
  const std::string none = comparison.order || comparison.any_layout
                               ? "No difference in the values, taken in any order,"
                               : "No difference";
  if (!a && !b) return none + " in " + extent;
  return (a && b ? "Both logs are" : comparison.paths[a ? 0 : 1] + " is") + " cut off. " + none +
         " up to there, in " + extent;
}

std::string blind_spots_of(const Comparison& comparison) {
  std::string text;
  for (const auto& [label, reason] : comparison.left_out)
    text += line("Skipped:", in_quotes(label) + ": " + reason + ".");
  for (const auto& [label, step] : comparison.passing)
    text += line("Note:", in_quotes(label) + " changed in one run alone " + when(step) +
                              ". That is harmless only if host code did it.");
  if (comparison.parting) return text;
  if (comparison.has_filters)
    text += line("Unseen:", "The Views and kernels that the filters leave out.");
  std::vector<std::string> inexact, exact;
  for (const auto& [label, step] : comparison.scalars)
    (step.is_exact ? exact : inexact).push_back(kernel_named(label));
  for (const auto* names : {&inexact, &exact}) {
    if (!names->empty())
      text += line("Unseen:",
                   std::string(names == &exact ? "Any scalar results of the exact reductions "
                                               : "Any scalar results of the reductions ") +
                       joined(*names, ", ", [](const std::string& name) { return name; }) + ".");
  }
  if (!comparison.has_gpu)
    text += line("Unseen:",
                 "A CPU never varies the order of a ThreadVectorRange, so a sum over one can still "
                 "differ on a GPU.");
  if (comparison.any_layout)
    text +=
        line("Unseen:", "The order of elements, and what only host code or a copy has written.");
  return text;
}

}  // namespace

std::string report_of(const Comparison& comparison, bool details) {
  std::string text;
  for (const auto* finding : {&comparison.order, &comparison.parting}) {
    if (*finding)
      text +=
          summary_of(**finding, comparison) + (details ? details_of(**finding, comparison) : "");
  }
  if (!comparison.parting) text += verdict_of(comparison);
  if (details) text += blind_spots_of(comparison);
  for (const Difference& view : comparison.list)
    text += line("First:", difference_of(view, comparison) + " " + when(*view.lone_step));
  return text;
}

}  // namespace ReduceX::Trace
