#pragma once

// Which View of one run is compared with which of the other.

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "../log/Log.hpp"

namespace ReduceX::Trace {

/// From `order8` on, more is lost with each. From `values` on, no order explains it.
enum class Cause { none, order8, order4, values, size, absent };

/// One View in each of the two runs. A run that has not got it has nothing.
struct Difference {
  std::array<std::optional<ViewState>, 2> pair;
  /// A step of one run alone that changed it. The other run may show the same change later.
  std::optional<Step> lone_step{};
  std::optional<Step> first_writer{};  ///< Of a View with no label.

  const ViewState& view() const { return pair[0] ? *pair[0] : *pair[1]; }
  Cause cause() const;
  bool is_of_values() const { return cause() >= Cause::values; }
};

/// Enough of a step to name it.
Step outline_of(const Step& step);

/// Whether a View holds only zeros, or only what the tool has filled it with.
bool is_blank(const ViewState& view);

/// It keeps only the Views that are alive.
class Matching {
 public:
  virtual ~Matching() = default;

  /// Whether a step may be in one log alone.
  virtual bool may_be_alone(const Step& step) const = 0;
  virtual bool are_twins(const Step& a, const Step& b) const = 0;

  virtual void take_alone(std::size_t run, const Step& step) = 0;
  /// Returns the Views that differ anew.
  virtual std::vector<Difference> take_both(const Step& a, const Step& b) = 0;
  /// The changes that only one run has made so far.
  virtual std::vector<Difference> unanswered() const = 0;

  std::map<std::string, std::string> left_out;  ///< Labels, each with the reason.
  std::map<std::string, Step>
      passing;  ///< Labels that changed in one run alone, perhaps harmlessly.
};

/// For runs of one build: each allocation goes with that of the same label and instance.
std::unique_ptr<Matching> by_allocation();

/// For a CPU and a GPU, whose layouts, mirrors and copies differ: what a kernel leaves in a View
/// must be in some View of that label in the other run, in any order.
std::unique_ptr<Matching> by_label();

}  // namespace ReduceX::Trace
