#include <algorithm>

#include "core/features/appearance/retina.h"
#include "core/features/appearance/scored_views.h"
#include "core/features/eigenspace/gate.h"
#include "core/features/eigenspace/stored.h"
#include "core/features/eigenspace/turning.h"
#include "core/map/map.h"
#include "core/map/sections.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// Without a gate the map beats "outside the map" by this much, whatever the frame.
constexpr float kUngatedLogRatio = 40;
/// Raw pixels share little after this turn, which is less than most cameras' field of view.
constexpr double kNewViewRad = Radians(40);
/// The error of a heading between two views, as a share of the turn between them.
constexpr double kTurnSigmaInSteps = 0.2;

struct Stored {
  EigenspaceHeader header;
  std::span<const uint8_t> patches;
  StoredMatrix mean, weights, features;
};

class Eigenspace final : public Method {
 public:
  Eigenspace(const Map& map, Stored stored, KernelMap input)
      : map_(map),
        stored_(std::move(stored)),
        input_(std::move(input)),
        paths_(stored_.header.covariance_scale > 0 ? TurningPaths(map, stored_.features) : TurningPaths()),
        traits_{.frame_size = WorkingSize(survey()), .field_of_view_rad = kNewViewRad} {}

  const MethodTraits& traits() const override { return traits_; }

  std::vector<std::pair<std::string, std::string>> Details() const override {
    constexpr const char* kKernels[] = {"rbf", "quadratic", "cubic", "linear", "none"};
    const EigenspaceHeader& header = stored_.header;
    return {{"components", std::to_string(header.components)},
            {"variance held", absl::StrFormat("%.1f%%", 100 * header.variance_share)},
            {"kernel", kKernels[header.kernel.kind]},
            {"covariance", header.covariance_scale > 0
                               ? absl::StrFormat("neighbour x %.3g", header.covariance_scale)
                               : "literal"},
            {"gate", header.gate > 0 ? absl::StrFormat("%.2f", header.gate) : "off"}};
  }

  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& camera, Size size) const override {
    ASSIGN_OR_RETURN(Retina retina, Retina::Create(survey(), camera, size, {kPatchSide, kPatchSide}));
    return std::make_unique<RetinaObserver<Eigenspace>>(*this, std::move(retina));
  }

  double Separation(int view, int rival) const override {
    const StoredMatrix& features = stored_.features;
    // The views' mean, which is zero, stands for the rest of the map.
    return (rival < 0 ? features.row(view).squaredNorm()
                      : (features.row(view) - features.row(rival)).squaredNorm()) /
           2;
  }

  std::unique_ptr<Evidence> Observe(const GreyImage& patch) const {
    const auto& [header, patches, mean, weights, features] = stored_;
    const Vector input = input_(patch.pixels) - mean;
    Eigen::ArrayXf squared_distances = Eigen::ArrayXf::Zero(features.rows());
    for (int j = 0; j < header.components; ++j) {
      squared_distances += (features.col(j).array() - weights.col(j).dot(input)).square();
    }
    Eigen::ArrayXf turns = paths_.Approach(squared_distances);
    Eigen::ArrayXf log_ratios = -squared_distances / 2;
    // The Gaussians say where in the map the frame is from, and the gate whether it is from the map at all.
    int nearest = 0;
    log_ratios -= log_ratios.maxCoeff(&nearest);
    const float in_map = header.gate > 0
                             ? GateLogRatio(Correlation(patch.pixels, Patch(patches, nearest)), header.gate)
                             : kUngatedLogRatio;
    log_ratios += in_map - std::log(log_ratios.max(-60).exp().mean());
    const double step_rad = paths_.empty() ? 0 : map_.heading_step_rad();
    return std::make_unique<ScoredViews>(map_, std::move(log_ratios), std::move(turns), step_rad / 2,
                                         kTurnSigmaInSteps * step_rad);
  }

 private:
  const SurveyInfo& survey() const { return map_.info().surveys.front(); }

  const Map& map_;
  Stored stored_;
  KernelMap input_;
  TurningPaths paths_;  ///< None with the paper's literal covariance.
  MethodTraits traits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Method>> OpenEigenspace(const Map& map, const Sections& sections) {
  const int views = map.view_count();
  ASSIGN_OR_RETURN(const auto header, sections.Value<EigenspaceHeader>(kEigenspaceHeader));
  if (header.kernel.kind < 0 || header.kernel.kind > Kernel::kNone ||
      !(header.kernel.median_squared_distance > 1e-6) || header.components < 1 ||
      header.components > kMaxComponents || !(header.gate >= 0 && header.gate < 1)) {
    return Sections::Inconsistent(kEigenspaceHeader);
  }
  ASSIGN_OR_RETURN(const auto patches,
                   sections.Array<uint8_t>(kEigenspacePatches, size_t{kPatchPixels} * views));
  ASSIGN_OR_RETURN(const auto kernel_views, sections.Array<int32_t>(kEigenspaceKernelViews));
  if (kernel_views.size() > kMostFittedViews ||
      kernel_views.empty() != (header.kernel.kind == Kernel::kNone) ||
      std::ranges::any_of(kernel_views, [&](int view) { return view < 0 || view >= views; })) {
    return Sections::Inconsistent(kEigenspaceKernelViews);
  }
  KernelMap input(header.kernel, GatherPatches(patches, kernel_views));
  ASSIGN_OR_RETURN(const StoredMatrix mean, GetMatrix(sections, kEigenspaceMean, input.size(), 1));
  ASSIGN_OR_RETURN(const StoredMatrix weights,
                   GetMatrix(sections, kEigenspaceWeights, input.size(), header.components));
  ASSIGN_OR_RETURN(const StoredMatrix features,
                   GetMatrix(sections, kEigenspaceFeatures, views, header.components));
  return std::make_unique<Eigenspace>(map, Stored{header, patches, mean, weights, features},
                                      std::move(input));
}

}  // namespace bearings
