#pragma once

#include <list>

#include "support/background.hpp"

namespace nebench::test {

/// A real Slurm with two nodes of one core, on loopback, with its own folder, key and ports.
class TestCluster {
 public:
  /// Empty if a cluster can start here.
  static std::string why_unavailable();

  /// Both are added to slurm.conf: the first as lines, the second to each node.
  TestCluster(const std::string& settings, const std::string& node_settings);
  ~TestCluster();

  /// Goes before a command, to make it use this cluster.
  std::string variables() const;
  /// What one of Slurm's commands prints.
  std::string ask(const std::string& command) const;
  bool idle() const { return ask("squeue -h").empty(); }

 private:
  Folder folder_;
  std::list<Background> daemons_;
};

}  // namespace nebench::test
