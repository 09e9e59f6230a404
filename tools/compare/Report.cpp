#include "Report.hpp"

#include <cxxabi.h>
#include <algorithm>
#include <cstdlib>
#include <memory>

namespace ReduceX::Trace {

namespace {

using Outcome = Comparison::Outcome;

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

/// Kokkos labels a kernel that has no label with the mangled name of its functor.
std::string functor_named(const std::string& label) {
  if (label.find_first_of("NZ123456789") != 0) return "";
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(label.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? " (the functor " + in_quotes(name.get()) + ")" : "";
}

std::string phrase_for(const Step& step) {
  if (step.kind == Kind::end) return "the end of the trace";
  if (step.kind == Kind::free) return "the freeing of the View " + in_quotes(step.label);
  return name_of(step.kind) + std::string(step.is_kernel() ? " " : " to ") + in_quotes(step.label) +
         (step.is_kernel() ? functor_named(step.label) : "") + ", call " +
         std::to_string(step.call);
}

std::string line(const std::string& heading, const std::string& text) {
  return "  " + heading + std::string(9 - heading.size(), ' ') + text + "\n";
}

std::string place_of(const Step& step, const std::optional<Step>& last_kernel) {
  std::string regions;
  for (const std::string& region : step.regions)
    regions += (regions.empty() ? "" : " > ") + in_quotes(region);
  std::string place = "kernel " + std::to_string(step.number) + " of the run";
  if (!step.is_kernel() || is_of_library(step.label)) {
    place = step.number == 0 ? "before the program's first kernel" : "after " + place;
    if (last_kernel && last_kernel->number == step.number)
      place += ", which is " + phrase_for(*last_kernel);
  }
  return line("Place:", place) + line("Regions:", regions.empty() ? "none" : regions);
}

enum class Cause { absent, size, order8, order4, values };

Cause cause_of(const ViewPair& pair) {
  const auto& [a, b] = pair;
  if (!a || !b) return Cause::absent;
  if (a->bytes != b->bytes) return Cause::size;
  if (a->digest.words4 != b->digest.words4) return Cause::values;
  return a->digest.words8 == b->digest.words8 ? Cause::order8 : Cause::order4;
}

std::string difference_of(const ViewPair& pair, const std::array<std::string, 2>& paths) {
  const ViewState& view = pair[0] ? *pair[0] : *pair[1];
  std::string name = in_quotes(view.label);
  if (view.instance != 1)
    name += " (allocation " + std::to_string(view.instance) + " with this label)";
  switch (cause_of(pair)) {
    case Cause::absent:
      return name + " is only in " + paths[pair[0] ? 0 : 1];
    case Cause::size:
      return name + " has " + std::to_string(view.bytes) + " bytes in " + paths[0] + ", and " +
             std::to_string(pair[1]->bytes) + " in " + paths[1];
    case Cause::order8:
      return name + " holds the same 8-byte words in another order";
    case Cause::order4:
      return name + " holds the same 4-byte words in another order";
    default:
      return name + " holds other values";
  }
}

const char* remedy_for(const Step& step) {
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

std::string remedies_for(const Comparison& comparison) {
  std::set<Cause> causes;
  for (const ViewPair& pair : comparison.views) causes.insert(cause_of(pair));
  const Step& step = *comparison.steps[0];
  std::string text;
  if (causes.count(Cause::absent) + causes.count(Cause::size) != 0) {
    text += line("Remedy:",
                 "If such a View depends on the number of threads, leave it out with "
                 "REDUCEX_TRACE_SKIP: docs/tracing.md.");
  }
  if (causes.count(Cause::order8) + causes.count(Cause::order4) != 0) {
    text += line("Remedy:",
                 "Another order, as after an atomic counter, needs a sort and not an exact sum: "
                 "docs/tracing.md.");
  }
  if (causes.count(Cause::values) != 0) {
    text += line("Remedy:", remedy_for(step));
    if (comparison.last_reduction) {
      text +=
          line("Note:", "A scalar is not seen until it reaches a View. The last to make one was " +
                            phrase_for(*comparison.last_reduction) + ".");
    }
  }
  if (step.after_gap)
    text += line("Note:",
                 "The tool passed over kernels before this one, and any of them can be the cause.");
  return text;
}

}  // namespace

std::string summary_of(const Comparison& comparison) {
  const auto& [a, b] = comparison.steps;
  const std::string extent = counted(comparison.kernels, "kernel", "kernels") + " and " +
                             counted(comparison.copies, "copy", "copies") + ", with " +
                             counted(comparison.fingerprints, "fingerprint", "fingerprints");
  switch (comparison.outcome) {
    case Outcome::equal:
      return "No difference in " + extent + ".";
    case Outcome::cut_off:
      return (a || b ? comparison.paths[a ? 1 : 0] + " is" : "Both logs are") +
             std::string(" cut off. No difference up to there, in ") + extent + ".";
    case Outcome::other_steps:
      return std::string(a->is_kernel() || b->is_kernel()
                             ? "The runs launch different kernels"
                             : "The runs copy or free different Views") +
             ", after " + counted(comparison.kernels, "kernel", "kernels") + " with no difference.";
    default:
      return "The runs first differ " + std::string(a->kind < Kind::free ? "after " : "at ") +
             phrase_for(*a) + ".";
  }
}

std::string details_of(const Comparison& comparison) {
  std::string text;
  if (comparison.outcome == Outcome::other_steps) {
    for (const std::size_t run : {0, 1}) {
      const Step& step = *comparison.steps[run];
      text += line("Next:", comparison.paths[run] + " has " + phrase_for(step)) +
              place_of(step, comparison.last_kernel);
    }
    if (comparison.last_reduction) {
      text += line(
          "Note:",
          "A scalar that the tool cannot see may have steered them. The last to make one was " +
              phrase_for(*comparison.last_reduction) + ".");
    }
  } else if (comparison.outcome == Outcome::other_views) {
    text = place_of(*comparison.steps[0], comparison.last_kernel);
    for (const ViewPair& pair : comparison.views)
      text += line("View:", difference_of(pair, comparison.paths));
    text += remedies_for(comparison);
  }
  return text;
}

}  // namespace ReduceX::Trace
