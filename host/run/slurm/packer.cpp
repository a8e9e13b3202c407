#include "run/slurm/packer.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "run/trial.hpp"

namespace nebench::host {
namespace {

/// No job asks for less, since clusters give each core at least this much anyway.
constexpr std::uint64_t smallest_job_bytes = std::uint64_t{1} << 30;
/// The time that a job is given to start and to load its data.
constexpr double set_up_seconds = 300;
/// One setting of a method may take this many times as long as the mean of its settings.
constexpr double spread_of_lengths = 8;
/// When little work is left, packs shrink until this many share it, but to no less than a tenth.
constexpr double fewest_packs = 32;
constexpr std::size_t most_trials_in_pack = 2000;

/// How much of a job's memory a fit may use. The rest is left for the host.
std::uint64_t share_of_fit(std::uint64_t job_bytes) { return job_bytes - job_bytes / 8; }

}  // namespace

void fit_limits(Experiment& experiment, const Ceiling& ceiling) {
  for (MethodEntry& method : experiment.methods) {
    Limits& limits = method.limits;
    limits.seconds = std::min(limits.seconds, ceiling.seconds);
    if (!ceiling.memory_bytes) continue;
    const std::uint64_t most = share_of_fit(*ceiling.memory_bytes);
    limits.memory_bytes = method.memory_given ? std::min(limits.memory_bytes, most) : most;
  }
}

Packer::Packer(std::span<const TrialSpec> trials, const SlurmOptions& options,
               const Ceiling& ceiling)
    : trials_(trials),
      options_(options),
      ceiling_(ceiling),
      forecast_(trials),
      waiting_(trials.size()),
      histories_(trials.size()) {
  std::iota(waiting_.begin(), waiting_.end(), 0);
}

std::vector<Pack> Packer::take(std::size_t most) {
  const double length = pack_length();
  std::vector<Pack> packs;
  std::vector<std::size_t> passed_over;
  for (std::size_t count = 0; count < most; ++count) {
    std::vector<std::size_t> members;
    Pack pack = next_pack(length, members);
    if (members.empty()) break;
    if (!packs.empty() && pack.resources != packs.front().resources) {
      passed_over.insert(passed_over.end(), members.begin(), members.end());
      continue;
    }
    for (const std::size_t index : members)
      pack.trials.push_back(describe(index, pack.resources.memory_bytes));
    packs.push_back(std::move(pack));
  }
  waiting_.insert(waiting_.begin(), passed_over.begin(), passed_over.end());
  return packs;
}

bool Packer::raise_memory(std::size_t trial, const Resources& asked) {
  std::uint64_t& least = least_memory_[group_of(trials_[trial])];
  least = std::max(least, 4 * asked.memory_bytes);
  return asked.memory_bytes < ceiling_.memory_bytes;
}

bool Packer::raise_time(std::size_t trial, const Resources& asked) {
  const double seconds = 60 * double(asked.minutes);
  histories_[trial].least_seconds = std::max(4 * seconds, trials_[trial].limits.seconds);
  return seconds < ceiling_.seconds;
}

double Packer::pack_length() const {
  const double longest = std::min(options_.pack_seconds, ceiling_.seconds / 4);
  double work = 0;
  for (const std::size_t trial : waiting_) {
    if (!trials_[trial].evaluations.empty()) work += forecast_.seconds(trials_[trial]);
    if (work > fewest_packs * longest) return longest;
  }
  return std::max(work / fewest_packs, longest / 10);
}

Pack Packer::next_pack(double length, std::vector<std::size_t>& members) {
  Pack pack{.seconds = 2 * length};
  double expected = 0;
  double longest_trial = 0;
  for (; !waiting_.empty() && members.size() < most_trials_in_pack; waiting_.pop_front()) {
    const std::size_t index = waiting_.front();
    const TrialSpec& trial = trials_[index];
    if (trial.evaluations.empty()) continue;
    const int cores = trial.method->threads;
    const std::uint64_t memory = std::max(pack.resources.memory_bytes, memory_for(trial));
    expected += forecast_.seconds(trial);
    if (!members.empty()) {
      // A job holds all its datasets at once, so only small ones share it.
      const bool crowded =
          trial.problem->dataset_label != trials_[members.back()].problem->dataset_label &&
          trials_[members.front()].expected_memory() > smallest_job_bytes / 64;
      if (expected > length || cores != pack.resources.cores || crowded ||
          histories_[index].losses + histories_[members.front()].losses > 0)
        break;
    }
    members.push_back(index);
    pack.resources = {cores, memory};
    longest_trial = std::max(longest_trial, seconds_for(index));
  }

  // The time is rounded up coarsely, since only packs that ask for the same can share an array.
  const double wanted = set_up_seconds + pack.seconds + longest_trial;
  const double step = std::bit_floor(std::uint64_t(wanted / 60)) * 30.0;
  const double rounded = std::min(std::ceil(wanted / step) * step, ceiling_.seconds);
  pack.resources.minutes = std::int64_t(std::ceil(options_.seconds.value_or(rounded) / 60));
  return pack;
}

std::uint64_t Packer::memory_for(const TrialSpec& trial) const {
  if (!ceiling_.memory_bytes || options_.memory_bytes) return ceiling_.memory_bytes.value_or(0);
  // A fit that expects to pass its limit is refused at once, and needs no large job for that.
  const std::uint64_t limit = trial.limits.memory_bytes;
  const std::uint64_t expected = expected_memory(trial.setting->plan, trial.setting->data) > limit
                                     ? 0
                                     : trial.expected_memory();
  const auto learnt = least_memory_.find(group_of(trial));
  return std::min(*ceiling_.memory_bytes,
                  std::max({smallest_job_bytes, std::bit_ceil(expected + expected / 2),
                            learnt == least_memory_.end() ? 0 : learnt->second}));
}

double Packer::seconds_for(std::size_t index) const {
  const TrialSpec& trial = trials_[index];
  const double limit = trial.limits.seconds;
  const double seconds = forecast_.seconds(trial);
  // The limit is for the fit alone, and the forecast covers the evaluators too.
  const double likely = forecast_.has_timed(trial)
                            ? std::min(spread_of_lengths * seconds, limit + 2 * seconds)
                            : limit;
  return std::max(likely, histories_[index].least_seconds);
}

PackedTrial Packer::describe(std::size_t index, std::uint64_t job_memory) const {
  const TrialSpec& trial = trials_[index];
  const MethodPlan& plan = trial.setting->plan;
  const nb_summary& data = trial.setting->data;
  const std::uint64_t share = share_of_fit(job_memory);
  const std::uint64_t limit = trial.limits.memory_bytes;
  PackedTrial packed{
      .spec = trial,
      .can_grow = job_memory > 0 && share < limit && expected_memory(plan, data) <= limit,
      .embedding_bytes = EmbeddingCache::file_bytes(
          data.nodes, plan.node_width + trial.kept_context_width.value_or(plan.context_width)),
      .losses = histories_[index].losses};
  if (packed.can_grow) packed.spec.limits.memory_bytes = share;
  return packed;
}

}  // namespace nebench::host
