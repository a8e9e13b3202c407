#pragma once

#include "cli/command.hpp"

namespace nebench::host {

/// Runs one check of `validate` with the plugin in this process, for a debugger.
ExitStatus replay_check(const std::string& plugin, const std::string& check,
                        const Assignments& parameters);

}  // namespace nebench::host
