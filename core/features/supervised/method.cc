#include <algorithm>

#include "core/features/appearance/gate.h"
#include "core/features/appearance/patches.h"
#include "core/features/appearance/retina.h"
#include "core/features/appearance/scored_views.h"
#include "core/features/supervised/risk.h"
#include "core/features/supervised/row_spectra.h"
#include "core/features/supervised/stored.h"
#include "core/map/map.h"
#include "core/map/sections.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// The share of frames whose features say nothing about the position: the floor under the likelihood.
constexpr float kMisleadingShare = 0.05;
/// The kernel density sums over this many views, the nearest in features.
constexpr int kSummedViews = 32;
/// How many views a search aligns with a panorama.
constexpr int kAlignedViews = 64;
constexpr double kTurnSigmaRad = Radians(3);

/// The features find the place roughly. Aligning the panorama with a view then tells the heading, and how
/// near the view is.
class PanoramaEvidence final : public ViewEvidence {
 public:
  PanoramaEvidence(const Map& map, Eigen::ArrayXf log_ratios, Vector frame, const StoredMatrix& views,
                   CorrelationScale scale)
      : ViewEvidence(map, kPi, kTurnSigmaRad),
        log_ratios_(std::move(log_ratios)),
        frame_(std::move(frame)),
        views_(views),
        scale_(scale) {}

 private:
  ViewScore Score(int view) override {
    const BestShift shift = Align(frame_, views_.col(view));
    return {log_ratios_[view] + scale_.slope * (shift.correlation - scale_.level), shift.turn_rad};
  }

  Shortlist Retrieve() override {
    std::vector<int> views = Largest(log_ratios_, kAlignedViews);
    const double rest_log_ratio = std::min(0.f, log_ratios_[views.back()]);
    return {std::move(views), rest_log_ratio};
  }

  Eigen::ArrayXf log_ratios_;
  Vector frame_;
  const StoredMatrix& views_;
  CorrelationScale scale_;
};

struct Stored {
  SupervisedHeader header;
  StoredMatrix mean, weights, features, poses, densities, spectra;
  Gate gate;  ///< For pixels only.
};

class Supervised final : public Method {
 public:
  Supervised(const Map& map, Stored stored) : map_(map), stored_(std::move(stored)) {
    traits_.frame_size = WorkingSize(survey());
    if (stored_.header.uses_spectra) traits_.field_of_view_rad = 2 * kPi;
  }

  const MethodTraits& traits() const override { return traits_; }

  std::vector<std::pair<std::string, std::string>> Details() const override {
    const SupervisedHeader& header = stored_.header;
    return {{"components", std::to_string(header.features)},
            {"input", header.uses_spectra ? "spectra" : "pixels"},
            {"kernel width", absl::StrFormat("%.3g", header.width)},
            {"cross-validated risk", absl::StrFormat("%.2f", header.held_out_risk)}};
  }

  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& camera, Size size) const override {
    ASSIGN_OR_RETURN(Retina retina, Retina::Create(survey(), camera, size, SupervisedGrid(survey().camera)));
    return std::make_unique<RetinaObserver<Supervised>>(*this, std::move(retina));
  }

  double Separation(int view, int rival) const override {
    const double most = std::log(map_.view_count() / (kMisleadingShare * stored_.densities(view)));
    return rival < 0
               ? most
               : std::min<double>(
                     most, (stored_.features.row(view) - stored_.features.row(rival)).squaredNorm() / 2);
  }

  std::unique_ptr<Evidence> Observe(const GreyImage& image, const ViewFilter& allowed) const {
    if (!stored_.header.uses_spectra) {
      const auto [ratios, nearest, fit] = Likelihood(PixelInput(image), allowed);
      return std::make_unique<ScoredViews>(
          map_, allowed, (ratios + kMisleadingShare).log() + stored_.gate.LogRatio(image, nearest));
    }
    Vector spectra = RowSpectra(image);
    const auto [ratios, nearest, fit] = Likelihood(Magnitudes(spectra), allowed);
    // Strange features, as under other light, count for less; the alignment notices another building.
    const float trust = fit * (1 - kMisleadingShare);
    Eigen::ArrayXf log_ratios = (trust * ratios + (1 - trust)).log();
    SetHidden(allowed, kHiddenLog, log_ratios);
    return std::make_unique<PanoramaEvidence>(map_, std::move(log_ratios), std::move(spectra),
                                              stored_.spectra, stored_.header.correlation);
  }

 private:
  struct FeatureLikelihood {
    Eigen::ArrayXf ratios;  ///< p(y | x) / p(y) at each view.
    int nearest_view;
    float fit;  ///< 1 for features as near to a view's as usual, and less further away.
  };

  /// p(y | x) = Σ_m Kx(x, x_m) Ky(y, y_m) / Σ_m Kx(x, x_m).
  FeatureLikelihood Likelihood(const Vector& input, const ViewFilter& allowed) const {
    Eigen::ArrayXf log_kernel =
        LogKernel(stored_.features, (input - stored_.mean).transpose() * stored_.weights);
    SetHidden(allowed, kHiddenLog, log_kernel);
    const std::vector<int> nearest = Largest(log_kernel, kSummedViews);
    const float best = log_kernel[nearest.front()];
    Eigen::ArrayXf ratios = Eigen::ArrayXf::Zero(log_kernel.size());
    float total = 0;
    for (const int view : nearest) {
      const float kernel = std::exp(std::max(-40.f, log_kernel[view] - best));
      ratios += kernel * KernelFromLog(LogKernel(stored_.poses, stored_.poses.row(view)));
      total += kernel;
    }
    ratios *= ratios.size() / total / stored_.densities.array();
    return {std::move(ratios), nearest.front(),
            std::exp(std::clamp(best + stored_.header.usual_gap * stored_.header.usual_gap / 2, -8.f, 0.f))};
  }

  const SurveyInfo& survey() const { return map_.info().surveys.front(); }

  const Map& map_;
  Stored stored_;
  MethodTraits traits_;
};

}  // namespace

Size SupervisedGrid(const Camera& survey_camera) {
  return SeesAllRound(survey_camera) ? kPanoramaSize : kPatchSize;
}

Vector PixelInput(const GreyImage& image) {
  return Eigen::VectorX<uint8_t>::Map(image.pixels.data(), image.pixels.size()).cast<float>() / 255;
}

absl::StatusOr<std::unique_ptr<Method>> OpenSupervised(const Map& map, const Sections& sections) {
  ASSIGN_OR_RETURN(const auto header, sections.Value<SupervisedHeader>(kSupervisedHeader));
  const Camera& camera = map.info().surveys.front().camera;
  if (header.features < 1 || header.features > kMaxFeatures ||
      (header.uses_spectra && !SeesAllRound(camera)) ||
      !(std::abs(header.usual_gap) + std::abs(header.correlation.slope) + std::abs(header.correlation.level) <
        1e6)) {
    return Sections::Inconsistent(kSupervisedHeader);
  }
  const Size grid = SupervisedGrid(camera);
  const int views = map.view_count(),
            inputs = header.uses_spectra ? kMagnitudesSize : grid.width * grid.height;
  ASSIGN_OR_RETURN(const StoredMatrix mean, GetMatrix(sections, kSupervisedMean, inputs, 1));
  ASSIGN_OR_RETURN(const StoredMatrix weights,
                   GetMatrix(sections, kSupervisedWeights, inputs, header.features));
  ASSIGN_OR_RETURN(const StoredMatrix features,
                   GetMatrix(sections, kSupervisedFeatures, views, header.features));
  ASSIGN_OR_RETURN(const StoredMatrix poses, GetMatrix(sections, kSupervisedPoses, views, 4));
  ASSIGN_OR_RETURN(const StoredMatrix densities, GetMatrix(sections, kSupervisedDensities, views, 1));
  ASSIGN_OR_RETURN(const StoredMatrix spectra,
                   GetMatrix(sections, kSupervisedSpectra, kSpectraSize, header.uses_spectra ? views : 0));
  if (densities.minCoeff() < 0.99f || densities.maxCoeff() > 1.01f * views)
    return Sections::Inconsistent(kSupervisedDensities);
  ASSIGN_OR_RETURN(const Gate gate, header.uses_spectra ? Gate() : Gate::Open(map, sections));
  return std::make_unique<Supervised>(
      map, Stored{header, mean, weights, features, poses, densities, spectra, gate});
}

}  // namespace bearings
