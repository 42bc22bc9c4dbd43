#include <algorithm>

#include "core/features/appearance/gate.h"
#include "core/features/appearance/retina.h"
#include "core/features/appearance/scored_views.h"
#include "core/features/eigenspace/stored.h"
#include "core/features/eigenspace/turning.h"
#include "core/map/map.h"
#include "core/map/sections.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// Raw pixels share little after this turn, which is less than most cameras' field of view.
constexpr double kNewViewRad = Radians(40);
/// The error of a heading between two views, as a share of the turn between them.
constexpr double kTurnSigmaInSteps = 0.2;

/// A factor on the inverse covariance, as in a Student-t: a frame close to its nearest view says more than
/// one that fits none well. The usual frame, at a squared distance of 2 to 3, gets a little over 1, since the
/// covariance was scaled on places a whole step from their neighbours and a frame is at most half a step
/// away.
float Precision(float least_squared_distance) { return 5 / (1.5f + least_squared_distance); }

struct Stored {
  EigenspaceHeader header;
  Gate gate;
  StoredMatrix mean, weights, features;
};

class Eigenspace final : public Method {
 public:
  Eigenspace(const Map& map, Stored stored, KernelMap input)
      : map_(map),
        stored_(std::move(stored)),
        by_view_(stored_.features.transpose()),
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
            {"gate", stored_.gate.Describe()}};
  }

  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& camera, Size size) const override {
    ASSIGN_OR_RETURN(Retina retina, Retina::Create(survey(), camera, size, kPatchSize));
    return std::make_unique<RetinaObserver<Eigenspace>>(*this, std::move(retina));
  }

  double Separation(int view, int rival) const override {
    // The views' mean, which is zero, stands for the rest of the map.
    return (rival < 0 ? by_view_.col(view).squaredNorm()
                      : (by_view_.col(view) - by_view_.col(rival)).squaredNorm()) /
           2;
  }

  std::unique_ptr<Evidence> Observe(const GreyImage& patch, const ViewFilter& allowed) const {
    const auto& [header, gate, mean, weights, features] = stored_;
    const Vector input = input_(patch.pixels) - mean;
    Eigen::ArrayXf squared_distances = Eigen::ArrayXf::Zero(features.rows());
    for (int j = 0; j < header.components; ++j) {
      squared_distances += (features.col(j).array() - weights.col(j).dot(input)).square();
    }
    Eigen::ArrayXf turns = paths_.Approach(squared_distances);
    SetHidden(allowed, /*value=*/1e9, squared_distances);
    int nearest = 0;
    const float least = squared_distances.minCoeff(&nearest);
    const float precision = header.covariance_scale > 0 ? Precision(least) : 1;
    // The Gaussians say where in the map the frame is from, and the gate whether it is from the map at all.
    Eigen::ArrayXf log_ratios = (least - squared_distances) * (precision / 2);
    log_ratios += gate.LogRatio(patch, nearest) - std::log(log_ratios.max(-60).exp().mean());
    const double step_rad = paths_.empty() ? 0 : map_.heading_step_rad();
    return std::make_unique<ScoredViews>(map_, allowed, std::move(log_ratios), std::move(turns), step_rad / 2,
                                         kTurnSigmaInSteps * step_rad);
  }

 private:
  const SurveyInfo& survey() const { return map_.info().surveys.front(); }

  const Map& map_;
  Stored stored_;
  Matrix by_view_;  ///< The features again, with each view together in memory for the adviser.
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
      header.components > kMaxComponents) {
    return Sections::Inconsistent(kEigenspaceHeader);
  }
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(map, sections));
  ASSIGN_OR_RETURN(const auto kernel_views, sections.Array<int32_t>(kEigenspaceKernelViews));
  if (kernel_views.size() > kMostFittedViews ||
      kernel_views.empty() != (header.kernel.kind == Kernel::kNone) ||
      std::ranges::any_of(kernel_views, [&](int view) { return view < 0 || view >= views; })) {
    return Sections::Inconsistent(kEigenspaceKernelViews);
  }
  KernelMap input(header.kernel, GatherPatches(gate.patches(), kernel_views));
  ASSIGN_OR_RETURN(const StoredMatrix mean, GetMatrix(sections, kEigenspaceMean, input.size(), 1));
  ASSIGN_OR_RETURN(const StoredMatrix weights,
                   GetMatrix(sections, kEigenspaceWeights, input.size(), header.components));
  ASSIGN_OR_RETURN(const StoredMatrix features,
                   GetMatrix(sections, kEigenspaceFeatures, views, header.components));
  return std::make_unique<Eigenspace>(map, Stored{header, gate, mean, weights, features}, std::move(input));
}

}  // namespace bearings
