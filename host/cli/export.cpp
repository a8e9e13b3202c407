#include "base/error.hpp"
#include "cli/command.hpp"

namespace nebench::host {
namespace {

class Export : public Command {
  void declare(Arguments&) override {}
  ExitStatus run() override { refuse("`export` is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace nebench::host
