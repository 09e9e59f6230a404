#pragma once

#include <optional>
#include <string>

namespace ReduceX::Trace {

/// Kokkos labels a kernel that has no label with its functor's type, which compilers spell in their
/// own ways. This gives that without its arguments, or nothing for a label of the user's.
std::optional<std::string> functor_of(const std::string& label);

}  // namespace ReduceX::Trace
