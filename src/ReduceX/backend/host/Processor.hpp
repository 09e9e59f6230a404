#pragma once

#include <ReduceX/Macros.hpp>
#include <string>

namespace ReduceX::Impl::Host {

/// The processor's model, or "CPU" where the system does not tell.
const std::string& processor_name();

/// Vector kernels are compiled for each of these, and chosen at run time. Each includes the ones
/// before it. Only x86-64 has more than the first.
enum class InstructionSet { baseline, avx2, avx512 };

/// The last one that this processor can run.
InstructionSet best_instruction_set();
const char* name_of(InstructionSet set);

}  // namespace ReduceX::Impl::Host

// A vector kernel is a function template whose first parameter is an InstructionSet. Its file is
// compiled once for each set, and instantiates it for that alone. This picks one at run time.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_FOR_SET(name, kernel, ...) \
  kernel<::ReduceX::Impl::Host::InstructionSet::name, __VA_ARGS__>
#ifdef __x86_64__
#define REDUCEX_IMPL_KERNEL(set, ...)                                         \
  ((set) == decltype(set)::avx512 ? REDUCEX_IMPL_FOR_SET(avx512, __VA_ARGS__) \
   : (set) == decltype(set)::avx2 ? REDUCEX_IMPL_FOR_SET(avx2, __VA_ARGS__)   \
                                  : REDUCEX_IMPL_FOR_SET(baseline, __VA_ARGS__))
#else
#define REDUCEX_IMPL_KERNEL(set, ...) (void(set), +REDUCEX_IMPL_FOR_SET(baseline, __VA_ARGS__))
#endif
#define REDUCEX_IMPL_COMPILE(kernel, ...)                                                       \
  REDUCEX_IMPL_INSTANTIATE(kernel, ::ReduceX::Impl::Host::InstructionSet::REDUCEX_IMPL_VARIANT, \
                           __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
