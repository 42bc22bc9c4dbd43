#include "core/features/appearance/gate.h"
#include "core/features/appearance/patches.h"
#include "core/features/appearance/retina.h"
#include "core/features/appearance/settings.h"
#include "core/features/supervised/correlation_scale.h"
#include "core/features/supervised/fit.h"
#include "core/features/supervised/row_spectra.h"
#include "core/features/supervised/stored.h"
#include "core/features/supervised/supervised.h"
#include "core/map/map.h"
#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {
namespace {

/// A step of the search costs the square of this, and there are some 4,000.
constexpr int kMostFittedViews = 2000;
/// The densities cost the square of this, and a panorama's spectra take 17 KB.
constexpr int kMostViews = 30'000;
constexpr int kPapersFeatures = 10, kMostValidatedFeatures = 16;

struct Settings {
  bool literal = false, uses_spectra = false;
  Recipe recipe;
  int count = 0;  ///< 0 to choose it.
};

absl::StatusOr<Settings> ReadSettings(const TrainOptions& options, bool all_round) {
  Settings settings;
  ASSIGN_OR_RETURN(settings.literal, ChoiceSetting(options, "recipe", {"shrunk", "paper"}));
  if (settings.literal) settings.recipe = kPapersRecipe;
  ASSIGN_OR_RETURN(settings.recipe.refine, ChoiceSetting(options, "refine", {"off", "on"}));
  ASSIGN_OR_RETURN(settings.count, CountSetting(options, "features", kMaxFeatures, 0));
  ASSIGN_OR_RETURN(settings.uses_spectra, ChoiceSetting(options, "input", {"pixels", "spectra"}));
  if (!options.settings.contains("input")) settings.uses_spectra = all_round && !settings.literal;
  if (settings.uses_spectra && !all_round) return Invalid("--input spectra needs --panorama or --ring");
  return settings;
}

/// A row for each view; each axis has a mean of 0, and a variance of 1 unless it is constant.
Matrix StandardPositions(const Map& map) {
  Eigen::MatrixX2d positions(map.view_count(), 2);
  for (int view = 0; view < map.view_count(); ++view)
    positions.row(view) << map.view(view).pose.x, map.view(view).pose.y;
  positions.rowwise() -= positions.colwise().mean().eval();
  for (auto axis : positions.colwise()) {
    const double deviation = axis.norm() / std::sqrt(axis.size());
    axis *=
        deviation > 0.1 * map.info().tolerance ? 1 / deviation : 0;  // A straight route's wobble is no axis.
  }
  return positions.cast<float>();
}

/// The paper has positions only. Pixels also depend on the heading, so for them it joins the kernel.
Matrix KernelPoses(const Map& map, const Matrix& positions, double width, bool with_headings) {
  const double per_rad = with_headings ? 1 / std::max(kHeadingToleranceRad, map.heading_step_rad() / 2) : 0;
  Matrix poses(map.view_count(), 4);
  poses.leftCols(2) = positions / width;
  for (int view = 0; view < map.view_count(); ++view) {
    const double yaw = map.view(view).pose.yaw;
    poses.row(view).tail(2) << per_rad * std::cos(yaw), per_rad * std::sin(yaw);
  }
  return poses;
}

/// Views of one place share a fold, or each would find its twin.
std::vector<int> Folds(const Map& map, const std::vector<int>& views) {
  std::map<int, int> fold_of_place;
  std::vector<int> folds(views.size());
  for (size_t i = 0; i < views.size(); ++i) {
    folds[i] = fold_of_place.emplace(map.view(views[i]).place, fold_of_place.size() % kFolds).first->second;
  }
  return folds;
}

absl::StatusOr<Basis> Fit(const Examples& examples, const std::vector<int>& folds, const Settings& settings,
                          const TrainListener& listener, SupervisedHeader& header) {
  const int most = settings.count     ? settings.count
                   : settings.literal ? kPapersFeatures
                                      : kMostValidatedFeatures;
  // Refined features are not nested, so the number is chosen on greedy ones.
  Recipe greedy = settings.recipe;
  greedy.refine = false;
  ASSIGN_OR_RETURN(
      const Validated best,
      CrossValidate(examples, folds, settings.count || settings.literal ? most : 1, most, greedy, listener));
  ASSIGN_OR_RETURN(Basis basis, FitFeatures(examples, settings.literal ? most : best.count, settings.recipe));
  header.features = basis.weights.cols();
  header.width = settings.literal ? KernelWidth(folds.size()) : best.width;
  header.held_out_risk = best.risk;
  header.usual_gap = best.usual_gap * best.width / header.width;
  basis.weights /= header.width;
  return basis;
}

absl::Status TrainSupervised(const Map& map, std::span<const GreyImage> images, const TrainOptions& options,
                             Sections& sections) {
  const SurveyInfo& survey = map.info().surveys.front();
  ASSIGN_OR_RETURN(const Settings settings, ReadSettings(options, SeesAllRound(survey.camera)));
  const int views = map.view_count();
  if (views > kMostViews)
    return Invalid("the survey has %d views, over this method's limit of %d", views, kMostViews);
  const std::vector<int> fitted = Subsample(views, kMostFittedViews), folds = Folds(map, fitted);
  const Matrix positions = StandardPositions(map);
  std::vector<int> axes;
  for (const int axis : {0, 1}) {
    if (!positions.col(axis).isZero()) axes.push_back(axis);
  }
  if (axes.empty() || std::ranges::max(folds) < kFolds - 1) {
    return Invalid("this method learns how images change with position, so it needs %d places or more",
                   kFolds);
  }
  if (std::ssize(fitted) < views) {
    options.listener.note(absl::StrFormat(
        "The features are approximate: they are fitted to %d of the %d views.", fitted.size(), views));
  }

  ASSIGN_OR_RETURN(const Retina retina,
                   Retina::Create(survey, survey.camera, images[0].size, SupervisedGrid(survey.camera)));
  Matrix spectra(kSpectraSize, settings.uses_spectra ? views : 0);
  ParallelFor(spectra.cols(), [&](int view) { spectra.col(view) = RowSpectra(retina(images[view])); });
  const auto input = [&](int view) {
    return settings.uses_spectra ? Magnitudes(spectra.col(view)) : PixelInput(retina(images[view]));
  };
  Examples examples{Matrix(input(0).size(), fitted.size()), positions(fitted, axes)};
  ParallelFor(fitted.size(), [&](int i) { examples.inputs.col(i) = input(fitted[i]); });

  SupervisedHeader header{.uses_spectra = settings.uses_spectra};
  ASSIGN_OR_RETURN(const Basis basis, Fit(examples, folds, settings, options.listener, header));
  const Matrix poses = KernelPoses(map, positions, KernelWidth(views), !settings.uses_spectra);
  Matrix features(views, header.features);
  Vector densities(views);
  ParallelFor("projecting views", options.listener, views, [&](int view) {
    features.row(view) = (input(view) - basis.mean).transpose() * basis.weights;
    densities[view] = KernelFromLog(LogKernel(poses, poses.row(view))).sum();
  });
  if (settings.uses_spectra) {
    header.correlation = LearnCorrelationScale(map, spectra);
  } else {
    Gate::Store(map, MakePatches(retina, images), true, sections);
  }

  sections.PutValue(kSupervisedHeader, header);
  PutMatrix(sections, kSupervisedMean, basis.mean);
  PutMatrix(sections, kSupervisedWeights, basis.weights);
  PutMatrix(sections, kSupervisedFeatures, features);
  PutMatrix(sections, kSupervisedPoses, poses);
  PutMatrix(sections, kSupervisedDensities, densities);
  PutMatrix(sections, kSupervisedSpectra, spectra);
  return absl::OkStatus();
}

}  // namespace

MethodEntry SupervisedMethod() {
  return {"supervised",
          "Linear features that leave the least entropy in the position",
          {{"features", "How many, at most 64; by default cross-validation chooses up to 16"},
           {"recipe",
            "shrunk (default): does not overfit; paper: full sphering, features scored alone, a fixed kernel "
            "width"},
           {"input", "pixels, or spectra (the default for a panorama or ring): the same for any heading"},
           {"refine", "on: move all features at once after the greedy search; off (default)"}},
          TrainSupervised,
          OpenSupervised};
}

}  // namespace bearings
