#pragma once

#include <string>

namespace ReduceX::Impl::Host {

/// The processor's model, or "CPU" where the system does not tell.
const std::string& processor_name();

}  // namespace ReduceX::Impl::Host
