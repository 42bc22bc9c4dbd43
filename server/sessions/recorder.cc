#include "server/sessions/recorder.h"

namespace bearings::server {
namespace {

constexpr int kSegments = 8;

}  // namespace

bool Recorder::WantsCheckpoint(Time now) const {
  const std::lock_guard lock(mutex_);
  return segments_.empty() || now - segments_.back().start >= kSpan / kSegments ||
         segments_.back().bytes >= kMaxBytes / kSegments;
}

void Recorder::Checkpoint(std::string bytes, Time now) {
  const std::lock_guard lock(mutex_);
  segments_.push_back({now, std::make_shared<const std::string>(std::move(bytes))});
  while (segments_.size() > 1 && now - segments_[1].start >= kSpan) DropOldest();
}

void Recorder::Append(std::string bytes) {
  const std::lock_guard lock(mutex_);
  segments_.back().bytes += bytes.size();
  bytes_ += bytes.size();
  segments_.back().entries.push_back(std::make_shared<const std::string>(std::move(bytes)));
  while (segments_.size() > 1 && bytes_ > kMaxBytes) DropOldest();
}

void Recorder::DropOldest() {
  bytes_ -= segments_.front().bytes;
  segments_.pop_front();
}

void Recorder::Clear() {
  const std::lock_guard lock(mutex_);
  while (!segments_.empty()) DropOldest();
}

RecordedBytes Recorder::Contents() const {
  const std::lock_guard lock(mutex_);
  if (segments_.empty()) return {};
  RecordedBytes contents = {segments_.front().checkpoint};
  for (const Segment& segment : segments_) {
    contents.insert(contents.end(), segment.entries.begin(), segment.entries.end());
  }
  return contents;
}

}  // namespace bearings::server
