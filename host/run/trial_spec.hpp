// A trial is one fit and its evaluations. A TrialSpec holds all that is needed to run one, and
// refers to no experiment. So the same value is run on this machine, written to a file for a Slurm
// job, replayed in a debugger, and fitted again for an export. A large study has millions of
// trials, so they share their larger parts.
//
// This file also says what a result depends on. Its identity names the method and its version, the
// setting, the digests of the data, the task and its options, and the seed. Its key is a hash of
// the identity and of the method's code. Whatever can change a result must reach one of the two.
#pragma once

#include "tasks/task.hpp"

namespace nebench::host {

struct MethodSpec {
  std::string label;
  MethodInfo info;
  int threads = 1;
  std::string library_digest;
  /// For a method that ran outside nebench, the files of its vectors. They take the place of a fit.
  fs::path node_vectors;
  fs::path context_vectors;

  bool ran_elsewhere() const { return info.library.empty(); }
};

/// A setting, and what the method makes of it on one dataset.
struct SettingSpec {
  Setting values;
  nb_summary data{};
  MethodPlan plan;
  std::string label;     ///< The values that have an effect.
  std::string identity;  ///< The method, its version and those values.
  /// A digest of the plugin's bytes, of any code outside it, and of the threads if they matter.
  std::string code;
  Status status = Status::ok;  ///< If not ok, the setting cannot be fitted, and `reason` says why.
  std::string reason;
};

/// Asks the method what it will do with `values`. Throws InputError if it finds them a mistake.
SettingSpec configure_setting(Worker& worker, const MethodSpec& method, Setting values,
                              nb_summary data);

/// A task on a dataset.
struct Problem {
  std::string task_label;
  TaskPointer task;
  std::string dataset_label;
  DatasetSource source;
  std::uint64_t seed = 1;  ///< The experiment's. Everything random follows from it.

  /// Its words in the identities of results. They name the data, so a generator has other words in
  /// each repeat.
  struct Words {
    std::string fit;
    std::string features;  ///< For a fit that is given them.
    std::map<std::string, std::string, std::less<>> by_evaluator;

    friend bool operator==(const Words&, const Words&) = default;
  } words;

  /// Loads the dataset unless `shared` has it. The result refers to this problem. Throws
  /// InputError.
  TaskInput input(SharedValues& shared, int repeat = 0, int shuffle = 0) const;
  /// Puts a dataset into `shared`, to stand for the one that `input` would load.
  void supply(SharedValues& shared, Dataset dataset) const;
  /// What `words` must be for this input. Throws InputError.
  Words identify(const TaskInput& input) const;
};

struct EvaluationSpec {
  std::string key;
  /// Problems that differ only in their labels, or in how they are scored, share their fits.
  std::shared_ptr<const Problem> problem;
  std::string evaluator;
  int repeat = 0;
  int shuffle = 0;
};

struct TrialSpec {
  std::size_t number = 0;  ///< The same while the experiment is, even if a plugin is rebuilt.
  std::string key;         ///< Of its fit.
  std::shared_ptr<const MethodSpec> method;
  std::shared_ptr<const SettingSpec> setting;
  std::shared_ptr<const Problem> problem;  ///< The one whose training graph the method fits on.
  int repeat = 0;
  int shuffle = 0;
  Limits limits;
  fs::file_time_type library_time;  ///< When the plugin was last written, as of its digest.
  std::vector<EvaluationSpec> evaluations;
  /// Set if the store has its fit, whose embedding may then still be kept.
  std::optional<std::size_t> kept_context_width;

  std::string identity() const;
  std::string identity(const EvaluationSpec& evaluation) const;
  std::string key_for(const std::string& identity) const {
    return Digest::of(identity, setting->code).hex();
  }
  /// The peak memory to expect, in its worker and in the host together.
  std::uint64_t expected_memory() const;
};

}  // namespace nebench::host
