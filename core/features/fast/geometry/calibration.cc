#include "core/features/fast/geometry/calibration.h"

namespace bearings {
Confidence Calibrate(const Map&, const Index&, const Scene&, const Canvas&, std::span<const GreyImage>,
                     const TrainOptions&) {
  return Confidence::Typical();
}
}  // namespace bearings
