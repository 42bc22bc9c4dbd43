#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/belief/answer.h"
#include "core/features/method.h"
#include "core/image/decode.h"
#include "core/image/fingerprint.h"

namespace bearings {

class Model;

/// One frame's image, ready for a method, or the reason why it is not.
struct Picture {
  FrameFault fault = FrameFault::kNone;
  std::string fault_detail;
  GreyImage image;
  Fingerprint fingerprint;
  const Observer* observer = nullptr;  ///< Valid until that camera's next frame.
};

/// A robot's cameras, as one model sees them.
class Cameras {
 public:
  /// Refuses a camera that is impossible, or that the model cannot use.
  static absl::StatusOr<Cameras> Create(const std::vector<Camera>& cameras,
                                        std::shared_ptr<const Model> model);

  Picture Take(int camera, const ImageBytes& bytes, int64_t max_pixels);

  /// The yaw of a camera's mount, less that of the survey's camera.
  double OffsetFromSurvey(int camera) const;

 private:
  struct Slot {
    Camera camera;
    Size shape;  ///< That of its calibration, or else of its first frame.
    Size decoded_size;
    std::shared_ptr<const Observer> observer;
  };

  absl::Status Prepare(Slot& slot, const DecodedImage& image) const;

  std::shared_ptr<const Model> model_;
  std::vector<Slot> slots_;
};

}  // namespace bearings
