#pragma once

#include <cstdint>

#include "core/features/appearance/matrix.h"
#include "core/features/method.h"

// What a supervised model keeps. Its weights and features are in widths of the kernel on features.

namespace bearings {

class Map;

inline constexpr int kMaxFeatures = 64;

inline constexpr char kSupervisedHeader[] = "supervised/header";
inline constexpr char kSupervisedMean[] = "supervised/mean";          ///< Inputs x 1.
inline constexpr char kSupervisedWeights[] = "supervised/weights";    ///< Inputs x features.
inline constexpr char kSupervisedFeatures[] = "supervised/features";  ///< Views x features.
/// Views x 4: x, y and the heading's cosine and sine, in widths of the kernel on poses.
inline constexpr char kSupervisedPoses[] = "supervised/poses";
inline constexpr char kSupervisedDensities[] = "supervised/densities";  ///< Views x 1: Σ_m Kx(view, m).
inline constexpr char kSupervisedSpectra[] = "supervised/spectra";      ///< kSpectraSize x views, or none.

/// An alignment's log ratio is slope * (correlation - level).
struct CorrelationScale {
  float slope = 0, level = 0;
};

struct SupervisedHeader {
  int32_t uses_spectra = 0;  ///< The input is the magnitudes of row spectra, not pixels.
  int32_t features = 0;
  float width = 0;  ///< Of the kernel on sphered features.
  float held_out_risk = 0;
  float usual_gap = 0;  ///< As in Validated.
  CorrelationScale correlation;
};

/// The size at which the method looks at a survey's images.
Size SupervisedGrid(const Camera& survey_camera);

Vector PixelInput(const GreyImage& image);

absl::StatusOr<std::unique_ptr<Method>> OpenSupervised(const Map& map, const Sections& sections);

}  // namespace bearings
