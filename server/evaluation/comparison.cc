#include "server/evaluation/comparison.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <random>

#include "core/features/methods.h"
#include "core/map/model.h"

namespace bearings::server {
namespace {

/// A fold for each row. Views of one place, by its name or else its position, share a fold.
std::vector<int> DealPlaces(const Manifest& survey, double tolerance, int folds) {
  std::map<std::string, int> fold_of_place;
  std::vector<int> fold_of_row;
  // Each round is dealt in a new order, or a fold could be whole lines of a grid.
  std::vector<int> round(folds);
  std::iota(round.begin(), round.end(), 0);
  std::mt19937 random;
  for (const ManifestRow& row : survey.rows) {
    const Pose2 pose = row.pose.value_or(Pose2{});
    const std::string place = row.place.empty()
                                  ? absl::StrFormat("%d,%d", std::llround(4 * pose.x / tolerance),
                                                    std::llround(4 * pose.y / tolerance))
                                  : row.place;
    const size_t turn = fold_of_place.size() % folds;
    const auto [entry, is_new] = fold_of_place.emplace(place, round[turn]);
    if (is_new && turn + 1 == round.size()) std::ranges::shuffle(round, random);
    fold_of_row.push_back(entry->second);
  }
  return fold_of_row;
}

}  // namespace

absl::Status ParseMethod(const std::string& words, TrainOptions& options) {
  const std::vector<std::string> parts = absl::StrSplit(words, ' ', absl::SkipEmpty());
  options.method = parts.empty() ? "" : parts[0];
  options.settings.clear();
  for (size_t i = 1; i < parts.size(); ++i) {
    const std::pair<std::string, std::string> setting = absl::StrSplit(parts[i], absl::MaxSplits('=', 1));
    if (setting.second.empty())
      return Invalid("in --method '%s', '%s' should be NAME=VALUE", words, parts[i]);
    options.settings[setting.first] = setting.second;
  }
  return FindMethod(options.method).status();
}

absl::StatusOr<Evaluation> EvaluateModel(const std::shared_ptr<const Model>& model, const Manifest& frames,
                                         const RunOptions& run) {
  const MapInfo& map = model->map().info();
  Evaluation evaluation{.name = model->method_name(),
                        .judged_by = {map.tolerance, map.headings_known && frames.has_headings}};
  for (const auto& [name, value] : model->method().Details()) {
    if (int count = 0; name == "components" && absl::SimpleAtoi(value, &count)) evaluation.components = count;
  }
  ASSIGN_OR_RETURN(evaluation.tally, RunFrames(model, frames, run));
  return evaluation;
}

absl::StatusOr<Evaluation> TrainAndEvaluate(const Manifest& survey, const TrainOptions& training,
                                            const Manifest& frames, const RunOptions& run) {
  const std::clock_t start = std::clock();
  ASSIGN_OR_RETURN(Sections sections, Train(survey, training));
  const double cpu_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Open(std::move(sections)));
  ASSIGN_OR_RETURN(Evaluation evaluation, EvaluateModel(model, frames, run));
  evaluation.training_s = cpu_s;
  return evaluation;
}

absl::StatusOr<Evaluation> CrossValidateSurvey(const Manifest& survey, const TrainOptions& training,
                                               int folds, RunOptions run) {
  const std::vector<int> fold_of_row = DealPlaces(survey, training.tolerance, folds);
  if (std::ranges::max(fold_of_row) < folds - 1) {
    return Invalid("%s needs poses at %d places or more for %d folds", survey.path.string(), folds, folds);
  }
  run.mode = RunMode::kSingle;
  Evaluation all;
  double training_s = 0;
  for (int fold = 0; fold < folds; ++fold) {
    Manifest kept{survey.path, survey.has_headings}, hidden = kept;
    for (size_t i = 0; i < survey.rows.size(); ++i)
      (fold_of_row[i] == fold ? hidden : kept).rows.push_back(survey.rows[i]);
    ASSIGN_OR_RETURN(Evaluation one, TrainAndEvaluate(kept, training, hidden, run));
    training_s += *one.training_s;
    one.tally.Add(all.tally);
    all = std::move(one);
  }
  all.training_s = training_s / folds;
  return all;
}

}  // namespace bearings::server
