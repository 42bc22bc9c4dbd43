#include "core/features/appearance/gate.h"
#include "core/features/appearance/retina.h"
#include "core/features/appearance/settings.h"
#include "core/features/eigenspace/apex.h"
#include "core/features/eigenspace/eigenspace.h"
#include "core/features/eigenspace/spread.h"
#include "core/features/eigenspace/stored.h"
#include "core/map/map.h"
#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {
namespace {

constexpr double kPapersShare = 0.6;

enum class Learner { kPca, kKernelPca, kApex };

struct Settings {
  ComponentCount count;
  Kernel kernel;
  bool literal_covariance = false, gate_off = false;
};

absl::StatusOr<Settings> ReadSettings(Learner learner, const TrainOptions& options) {
  const bool outright = options.settings.contains("components");
  if (outright && options.settings.contains("variance"))
    return Invalid("give --components or --variance, not both");
  Settings settings;
  ASSIGN_OR_RETURN(settings.count.most, CountSetting(options, "components", kMaxComponents, kMaxComponents));
  ASSIGN_OR_RETURN(settings.count.share,
                   NumberSetting(options, "variance", 0.01, 1, outright ? 1 : kPapersShare));
  ASSIGN_OR_RETURN(settings.literal_covariance,
                   ChoiceSetting(options, "covariance", {"neighbour", "literal"}));
  ASSIGN_OR_RETURN(settings.gate_off, ChoiceSetting(options, "gate", {"on", "off"}));
  ASSIGN_OR_RETURN(const int kind, ChoiceSetting(options, "kernel", {"rbf", "quadratic", "cubic", "linear"}));
  if (learner == Learner::kKernelPca) settings.kernel.kind = static_cast<Kernel::Kind>(kind);
  return settings;
}

absl::StatusOr<Basis> FitBasis(Learner learner, std::span<const uint8_t> patches, Settings& settings,
                               const TrainOptions& options) {
  if (learner == Learner::kKernelPca)
    return FitKernelPca(FitKernel(settings.kernel, patches), settings.count);
  ASSIGN_OR_RETURN(Basis basis, FitPca(PatchMatrix(patches), settings.count));
  if (learner == Learner::kPca) return basis;
  // The network cannot tell how many outputs hold a share of the variance, so PCA says.
  return FitApex(PatchMatrix(patches), basis.weights.cols(), options.seed, options.listener);
}

template <Learner kLearner>
absl::Status TrainEigenspace(const Map& map, std::span<const GreyImage> images, const TrainOptions& options,
                             Sections& sections) {
  ASSIGN_OR_RETURN(Settings settings, ReadSettings(kLearner, options));
  const SurveyInfo& survey = map.info().surveys.front();
  ASSIGN_OR_RETURN(const Retina retina, Retina::Create(survey, survey.camera, images[0].size, kPatchSize));
  std::vector<uint8_t> patches = MakePatches(retina, images);

  const std::vector<int> fitted = Subsample(map.view_count(), kMostFittedViews);
  const std::vector<int> kernel_views = kLearner == Learner::kKernelPca ? fitted : std::vector<int>();
  ASSIGN_OR_RETURN(Basis basis, FitBasis(kLearner, GatherPatches(patches, fitted), settings, options));
  const int components = basis.weights.cols();
  if (settings.count.share < 1 ? components == kMaxComponents : components < settings.count.most) {
    options.listener.note(absl::StrFormat("There are only %d components, with %.0f%% of the variance.",
                                          components, 100 * basis.share));
  }
  if (std::ssize(fitted) < map.view_count()) {
    options.listener.note(
        absl::StrFormat("The components are approximate: they are fitted to %d of the %d views.",
                        fitted.size(), map.view_count()));
    const KernelMap input(settings.kernel, GatherPatches(patches, kernel_views));
    basis.features.resize(components, map.view_count());
    ParallelFor("projecting views", options.listener, map.view_count(), [&](int view) {
      basis.features.col(view) = basis.weights.transpose() * (input(Patch(patches, view)) - basis.mean);
    });
  }

  const Spread spread =
      settings.literal_covariance ? LiteralSpread(basis.features) : NeighbourSpread(map, basis.features);
  sections.PutValue(kEigenspaceHeader,
                    EigenspaceHeader{.kernel = settings.kernel,
                                     .components = components,
                                     .variance_share = static_cast<float>(basis.share),
                                     .covariance_scale = static_cast<float>(spread.scale)});
  Gate::Store(map, std::move(patches), !settings.gate_off, sections);
  sections.PutArray(kEigenspaceKernelViews, kernel_views);
  PutMatrix(sections, kEigenspaceMean, basis.mean);
  PutMatrix(sections, kEigenspaceWeights, Product(basis.weights, spread.whitener.transpose()));
  PutMatrix(sections, kEigenspaceFeatures, Product(spread.whitener, basis.features).transpose());
  return absl::OkStatus();
}

std::vector<MethodSetting> SharedSettings() {
  return {{"variance", "Keep the fewest components that hold this share of the variance (0.6)"},
          {"components", "Keep this many components instead, at most 512"},
          {"covariance",
           "neighbour (default): from differences between adjacent views; literal: of all views, as in the "
           "paper"},
          {"gate",
           "on (default): notice images from elsewhere; off: as in the paper, any image is from some place"}};
}

}  // namespace

MethodEntry PcaMethod() {
  return {"pca", "Principal components of raw pixels", SharedSettings(), TrainEigenspace<Learner::kPca>,
          OpenEigenspace};
}

MethodEntry KernelPcaMethod() {
  std::vector<MethodSetting> settings = SharedSettings();
  settings.push_back({"kernel", "rbf (default), quadratic, cubic or linear"});
  return {"kpca", "Kernel PCA of raw pixels", settings, TrainEigenspace<Learner::kKernelPca>, OpenEigenspace};
}

MethodEntry ApexMethod() {
  return {"apex", "Principal components learnt by a Hebbian network", SharedSettings(),
          TrainEigenspace<Learner::kApex>, OpenEigenspace};
}

}  // namespace bearings
