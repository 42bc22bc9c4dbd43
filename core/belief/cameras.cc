#include "core/belief/cameras.h"

#include "core/belief/localizer.h"
#include "core/image/lens.h"
#include "core/image/resize.h"
#include "core/map/model.h"

namespace bearings {

absl::StatusOr<Cameras> Cameras::Create(const std::vector<Camera>& cameras,
                                        std::shared_ptr<const Model> model) {
  if (cameras.empty() || cameras.size() > kMaxCameras) {
    return Invalid("a session has 1 to %d cameras, not %d", kMaxCameras, cameras.size());
  }
  Cameras result;
  const SurveyInfo& survey = model->map().info().surveys.front();
  for (const Camera& camera : cameras) {
    RETURN_IF_ERROR(Validate(camera));
    Slot slot{.camera = camera, .shape = CalibratedSize(camera.lens)};
    const bool unknown = std::holds_alternative<UnknownLens>(camera.lens);
    if (unknown && model->method().traits().has_geometry) {
      return Invalid(
          "this model has geometry, so it needs the camera's lens: give its calibration or field of view");
    }
    // Taking a missing mount as "level at the origin" would bias every answer of the survey's own robot.
    const Mount surveyed =
        model->map().info().surveys[model->map().view(0).survey].camera.mount.value_or(Mount{});
    if (!unknown && !camera.mount && surveyed != Mount{.z = surveyed.z}) {
      return Invalid(
          "the survey's camera was mounted at %g,%g,%g,%g,%g,%g, so this one needs its mount too (--mount)",
          surveyed.x, surveyed.y, surveyed.z, surveyed.roll, surveyed.pitch, surveyed.yaw);
    }
    // Where either lens is unknown, images can only be compared as they are.
    if (unknown || camera.lens == survey.camera.lens ||
        std::holds_alternative<UnknownLens>(survey.camera.lens)) {
      slot.shape = survey.image_size;
    }
    // A lens that the model cannot use is refused now, rather than at every frame.
    const Size likely = ShrinkToFit(slot.shape.width > 0 ? slot.shape : survey.image_size, 160 * 120);
    if (camera != survey.camera && (slot.shape.width > 0 || !std::holds_alternative<RingLens>(camera.lens)))
      RETURN_IF_ERROR(model->ObserverFor(camera, likely).status());
    result.slots_.push_back(std::move(slot));
  }
  result.model_ = std::move(model);
  return result;
}

absl::Status Cameras::Prepare(Slot& slot, const DecodedImage& image) const {
  if (const absl::Status shape = CheckShape(image.full_size, slot.shape);
      slot.shape.width > 0 && !shape.ok()) {
    return Invalid("%s. Crop it to that shape, or give the lens that took it.", shape.message());
  }
  if (slot.observer && slot.decoded_size == image.grey.size) return absl::OkStatus();
  const Camera camera = ForFrameSize(slot.camera, image.full_size);
  ASSIGN_OR_RETURN(slot.observer, model_->ObserverFor(camera, image.grey.size));
  slot.camera = camera;
  slot.decoded_size = image.grey.size;
  if (slot.shape.width == 0) slot.shape = image.full_size;
  return absl::OkStatus();
}

Picture Cameras::Take(int camera, const ImageBytes& bytes, int64_t max_pixels) {
  if (static_cast<size_t>(camera) >= slots_.size()) {
    return {FrameFault::kUnknownCamera,
            absl::StrFormat("the frame is from camera %d, and the session has %d", camera, slots_.size())};
  }
  absl::StatusOr<DecodedImage> decoded = Decode(bytes, {model_->method().traits().frame_size, max_pixels});
  if (!decoded.ok()) return {FrameFault::kUndecodable, std::string(decoded.status().message())};
  if (const absl::Status status = Prepare(slots_[camera], *decoded); !status.ok()) {
    return {FrameFault::kWrongShape, std::string(status.message())};
  }
  const Fingerprint fingerprint = Fingerprint::Of(decoded->grey);
  if (fingerprint.IsDark()) return {FrameFault::kDark, "the image is dark: is the lens covered?"};
  if (fingerprint.IsBlank()) return {FrameFault::kBlank, "the image is one even grey"};
  return {.image = std::move(decoded->grey),
          .fingerprint = fingerprint,
          .observer = slots_[camera].observer.get()};
}

double Cameras::OffsetFromSurvey(int camera) const {
  if (static_cast<size_t>(camera) >= slots_.size()) return 0;
  return slots_[camera].camera.mount.value_or(Mount{}).yaw -
         model_->survey_camera().mount.value_or(Mount{}).yaw;
}

}  // namespace bearings
