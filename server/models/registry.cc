#include "server/models/registry.h"

#include <absl/strings/str_join.h>

#include "core/map/model.h"
#include "server/text.h"

namespace bearings::server {
namespace {

absl::Status NoSuchModel(const ModelList& models, const std::string& name) {
  constexpr size_t kNamesToOffer = 10;
  std::vector<std::string> names;
  for (const auto& [other, versions] : models) {
    if (versions.current && names.size() < kNamesToOffer) names.push_back(Quoted(other));
  }
  return absl::NotFoundError(absl::StrFormat("there is no model named %s; this server has %s", Quoted(name),
                                             names.empty() ? "none" : absl::StrJoin(names, ", ")));
}

absl::Status NoSuchVersion(const ModelVersions& versions, const ModelChoice& choice) {
  const std::string name = Quoted(choice.name);
  if (!choice.version.empty()) {
    return absl::NotFoundError(absl::StrFormat("model %s has no version %s%s", name, Quoted(choice.version),
                                               choice.map_id.empty() ? "" : " with the given map id"));
  }
  if (!versions.current) {
    return absl::NotFoundError(absl::StrFormat(
        "model %s is not being served: %s", name,
        versions.refusals.empty() ? "it has only a candidate version" : versions.refusals.front()));
  }
  return absl::FailedPreconditionError(absl::StrFormat(
      "model %s now has map id %s, not %s, so its coordinates differ. To use them, open a new session "
      "without a map id",
      name, versions.current->map().info().id, Quoted(choice.map_id)));
}

}  // namespace

bool Satisfies(const Model& model, const ModelChoice& choice) {
  return (choice.version.empty() || choice.version == model.version()) &&
         (choice.map_id.empty() || choice.map_id == model.map().info().id);
}

absl::StatusOr<std::shared_ptr<const Model>> ModelRegistry::Find(const ModelChoice& choice) const {
  RETURN_IF_ERROR(CheckFileName(choice.name, "the model's name"));
  RETURN_IF_ERROR(CheckLabel(choice.version, "the model's version"));
  RETURN_IF_ERROR(CheckLabel(choice.map_id, "the map id"));
  const std::shared_ptr<const ModelList> models = List();
  const auto entry = models->find(choice.name);
  if (entry == models->end()) return NoSuchModel(*models, choice.name);

  const ModelVersions& versions = entry->second;
  const auto fits = [&](const auto& model) { return model && Satisfies(*model, choice); };
  const bool pinned = !choice.version.empty();
  if ((choice.candidate || pinned) && fits(versions.candidate)) return versions.candidate;
  if (fits(versions.current)) return versions.current;
  if ((pinned || !choice.map_id.empty()) && fits(versions.previous)) return versions.previous;
  return NoSuchVersion(versions, choice);
}

std::shared_ptr<const ModelList> ModelRegistry::List() const {
  const std::lock_guard lock(mutex_);
  return models_;
}

void ModelRegistry::Publish(ModelList models) {
  // Declared first, so that the versions that it ends up with are freed after the lock.
  auto other = std::make_shared<const ModelList>(std::move(models));
  const std::lock_guard lock(mutex_);
  if (*other == *models_) return;
  models_.swap(other);
  generation_.fetch_add(1, std::memory_order_release);
}

}  // namespace bearings::server
