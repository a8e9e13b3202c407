#include "run/score.hpp"

#include "run/trial.hpp"

namespace nebench::host {

ScoredVectors score_vectors(const MethodSpec& method, Problem problem, Dataset dataset) {
  SharedValues shared;
  problem.supply(shared, std::move(dataset));
  const TaskInput input = problem.input(shared);
  const Task& task = *problem.task;
  const std::string evaluator(task.evaluators.front().name);
  problem.words.by_evaluator[evaluator] = "";  // Nothing is stored, so nothing needs an identity.
  TrialSpec trial{.method = std::make_shared<const MethodSpec>(method),
                  .setting = std::make_shared<const SettingSpec>(),
                  .problem = std::make_shared<const Problem>(problem)};
  // The vectors belong to one training graph, and so cannot be tested on the split of another.
  for (int repeat = 0; repeat < (task.schedule().hides_data ? 1 : task.repeats); ++repeat)
    trial.evaluations.push_back({std::to_string(repeat), trial.problem, evaluator, repeat});
  const Records records = run_trial(trial, {shared});

  ScoredVectors scored;
  std::vector<Scores> repeats;
  for (const EvaluationSpec& evaluation : trial.evaluations) {
    const EvaluationRecord& record = records.evaluations.at(evaluation.key);
    if (record.status != Status::ok) throw InputError(record.message);
    repeats.push_back(record.scores.unpack());
    scored.seconds += record.seconds;
    scored.note = record.message;
  }
  SettingScores scores;
  for (const Scores& repeat : repeats) scores.push_back({&repeat});
  std::vector<std::string> metrics;
  for (const Score& score : repeats.front()) add_once(metrics, score.metric);
  scored.selection = select({&scores, 1}, metrics);
  if (const auto fraction = value_of(task.identify(input).of_scores, "train_fraction"))
    scored.train_fraction = parse_number(*fraction);
  return scored;
}

}  // namespace nebench::host
