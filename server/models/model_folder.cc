#include "server/models/model_folder.h"

#include <absl/strings/strip.h>

#include "core/belief/localizer.h"
#include "core/map/model.h"
#include "server/telemetry/log.h"
#include "server/text.h"

namespace bearings::server {
namespace {

constexpr char kCurrent[] = ".model";
constexpr char kCandidate[] = ".candidate";
constexpr char kPrevious[] = ".previous";

bool IsModelFile(const std::filesystem::path& path) {
  const std::filesystem::path kind = path.extension();
  return (kind == kCurrent || kind == kCandidate || kind == kPrevious) &&
         CheckFileName(path.stem().string(), "the name").ok();
}

/// Answers one of the model's own views, so that no robot pays for the first use of anything.
absl::Status Warm(const std::shared_ptr<const Model>& model) {
  ASSIGN_OR_RETURN(Localizer localizer, Localizer::Create(model, {.cameras = {model->survey_camera()}}));
  localizer.Process({.sequence = 1, .image = ImageBytes{.bytes = model->map().Thumbnail(0)}});
  return absl::OkStatus();
}

}  // namespace

ModelFolder::ModelFolder(std::filesystem::path folder, size_t max_bytes, ModelRegistry& registry)
    : folder_(std::move(folder)), max_bytes_(max_bytes), registry_(registry) {}

absl::Status ModelFolder::Scan() {
  const std::lock_guard lock(mutex_);
  return ScanLocked();
}

absl::Status ModelFolder::ScanLocked() {
  std::map<std::string, File> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::optional<FileStamp> stamp = IsModelFile(*entry) ? StampOf(*entry) : std::nullopt;
    if (!stamp) continue;
    const std::string name = entry->path().filename();
    const auto known = files_.find(name);
    const File before = known == files_.end() ? File{} : known->second;
    found[name] = before.stamp == *stamp ? before : Load(*entry, *stamp, before);
  }
  if (error) {
    return absl::NotFoundError(
        absl::StrFormat("cannot list the models folder %s: %s", folder_.string(), error.message()));
  }
  for (const auto& [name, file] : files_) {
    if (!found.contains(name)) Log(Level::kInfo, "model removed", {{"file", name}});
  }
  files_.swap(found);
  registry_.Publish(Group(found));
  return absl::OkStatus();
}

ModelFolder::File ModelFolder::Load(const std::filesystem::path& path, const FileStamp& stamp,
                                    const File& before) {
  const std::string name = path.filename();
  absl::StatusOr<Sections> sections = Sections::Read(path, max_bytes_);
  const auto model = sections.ok() ? Open(*std::move(sections)) : sections.status();
  if (!model.ok()) {
    const std::string cause(absl::StripPrefix(std::string(model.status().message()), path.string() + ": "));
    Log(Level::kError, "model refused", {{"file", name}, {"cause", cause}});
    return {stamp, before.model, name + ": " + cause};
  }
  Log(Level::kInfo, "model ready",
      {{"file", name}, {"version", (*model)->version()}, {"map_id", (*model)->map().info().id}});
  return {stamp, *model};
}

absl::StatusOr<std::shared_ptr<const Model>> ModelFolder::Open(Sections sections) const {
  const std::string checksum = sections.Checksum();
  for (const auto& [name, file] : files_) {
    if (file.model && file.model->version() == checksum) return file.model;
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Model> model, Model::Open(std::move(sections)));
  RETURN_IF_ERROR(Warm(model));
  return model;
}

ModelList ModelFolder::Group(const std::map<std::string, File>& files_before) const {
  ModelList models;
  for (const auto& [name, file] : files_) {
    const std::filesystem::path path = name;
    ModelVersions& versions = models[path.stem()];
    if (path.extension() == kCurrent) versions.current = file.model;
    if (path.extension() == kCandidate) versions.candidate = file.model;
    if (path.extension() == kPrevious) versions.previous = file.model;
    if (!file.refusal.empty()) versions.refusals.push_back(file.refusal);
  }
  // A file that was replaced by hand leaves no NAME.previous behind, so memory stands in for one.
  const std::shared_ptr<const ModelList> before = registry_.List();
  for (auto& [name, versions] : models) {
    const auto old = before->find(name);
    if (old == before->end() || !old->second.current) continue;
    const auto old_file = files_before.find(name + kPrevious);
    if (versions.previous != (old_file == files_before.end() ? nullptr : old_file->second.model)) continue;
    versions.previous = versions.current == old->second.current ? old->second.previous : old->second.current;
  }
  std::erase_if(models, [](const auto& entry) {
    return !entry.second.current && !entry.second.candidate && entry.second.refusals.empty();
  });
  return models;
}

absl::StatusOr<std::shared_ptr<const Model>> ModelFolder::Push(const std::string& name, std::string bytes,
                                                               bool candidate) {
  RETURN_IF_ERROR(CheckFileName(name, "the model's name"));
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(ScanLocked());
  ASSIGN_OR_RETURN(Sections sections, Sections::Parse(std::move(bytes)));
  ASSIGN_OR_RETURN(std::shared_ptr<const Model> model, Open(std::move(sections)));
  RETURN_IF_ERROR(candidate ? model->sections().Write(folder_ / (name + kCandidate))
                            : MakeCurrent(name, *model));
  files_[name + (candidate ? kCandidate : kCurrent)] = {.model = model};  // Spares a second warming.
  RETURN_IF_ERROR(ScanLocked());
  return model;
}

absl::Status ModelFolder::Activate(const std::string& name, const std::string& version) {
  if (version.empty()) return Invalid("the version to activate is missing");
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(ScanLocked());
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, registry_.Find({name, version}));
  RETURN_IF_ERROR(MakeCurrent(name, *model));
  if (registry_.List()->at(name).candidate == model) RETURN_IF_ERROR(Delete(name + kCandidate));
  return ScanLocked();
}

absl::Status ModelFolder::MakeCurrent(const std::string& name, const Model& model) {
  const auto current = registry_.Find({name});
  if (current.ok() && (*current)->version() != model.version()) {
    RETURN_IF_ERROR((*current)->sections().Write(folder_ / (name + kPrevious)));
  }
  return model.sections().Write(folder_ / (name + kCurrent));
}

absl::Status ModelFolder::Remove(const std::string& name, bool candidate_only) {
  RETURN_IF_ERROR(CheckFileName(name, "the model's name"));
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(ScanLocked());
  if (!files_.contains(name + kCandidate) && (candidate_only || !files_.contains(name + kCurrent))) {
    return absl::NotFoundError(
        absl::StrFormat("there is no %s named %s", candidate_only ? "candidate" : "model", Quoted(name)));
  }
  RETURN_IF_ERROR(Delete(name + kCandidate));
  if (!candidate_only) {
    RETURN_IF_ERROR(Delete(name + kCurrent));
    RETURN_IF_ERROR(Delete(name + kPrevious));
  }
  return ScanLocked();
}

absl::Status ModelFolder::Delete(const std::string& file_name) const {
  std::error_code error;
  std::filesystem::remove(folder_ / file_name, error);
  return error ? absl::ErrnoToStatus(error.value(), "cannot remove " + file_name) : absl::OkStatus();
}

}  // namespace bearings::server
