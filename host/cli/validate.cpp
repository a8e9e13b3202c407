#include "base/error.hpp"
#include "cli/command.hpp"

namespace nebench::host {
namespace {

class Validate : public Command {
  void declare(Arguments&) override {}
  ExitStatus run() override { refuse("`validate` is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace nebench::host
