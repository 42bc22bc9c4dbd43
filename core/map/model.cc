#include "core/map/model.h"

#include "core/features/methods.h"

namespace bearings {

absl::StatusOr<std::shared_ptr<const Model>> Model::Load(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(Sections sections, Sections::Read(path));
  auto model = Open(std::move(sections));
  RETURN_IF_ERROR(WithContext(model.status(), path.string()));
  return model;
}

absl::StatusOr<std::shared_ptr<const Model>> Model::Open(Sections sections) {
  ASSIGN_OR_RETURN(Map map, Map::Open(sections));
  std::shared_ptr<Model> model(new Model(std::move(sections), std::move(map)));
  ASSIGN_OR_RETURN(model->method_name_, model->sections_.Text("method"));
  ASSIGN_OR_RETURN(const MethodEntry* entry, FindMethod(model->method_name_));
  ASSIGN_OR_RETURN(model->method_, entry->open(model->map_, model->sections_));
  model->version_ = model->sections_.Checksum();
  return model;
}

absl::StatusOr<Camera> Model::CameraAsInSurvey() const {
  if (map_.info().surveys[map_.view(0).survey].camera != survey_camera()) {
    return Invalid(
        "this model's first survey has been replaced by one with another camera, so give the robot's lens "
        "and mount");
  }
  return survey_camera();
}

absl::StatusOr<std::shared_ptr<const Observer>> Model::ObserverFor(const Camera& camera, Size size) const {
  constexpr size_t kKept = 16;  // Each holds a warp table of about 150 KB.
  {
    const std::lock_guard lock(mutex_);
    for (const KeptObserver& kept : observers_) {
      if (kept.size == size && kept.camera == camera) return kept.observer;
    }
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Observer> observer, method_->MakeObserver(camera, size));
  const std::lock_guard lock(mutex_);
  if (observers_.size() == kKept) observers_.erase(observers_.begin());
  observers_.push_back({camera, size, observer});
  return observer;
}

}  // namespace bearings
