#include "base/error.hpp"
#include "cli/command.hpp"

namespace nebench::host {
namespace {

class New : public Command {
  void declare(Arguments&) override {}
  ExitStatus run() override { refuse("`new` is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> new_command() { return std::make_unique<New>(); }

}  // namespace nebench::host
