#pragma once

#include <absl/status/statusor.h>

#include <cstdint>

#include "core/belief/answer.h"
#include "core/belief/options.h"
#include "core/formats/camera.h"
#include "proto/forward.h"

// Between the API's messages and the core's plain structs. A field that is absent keeps the struct's
// default. Ranges are checked by whoever uses the values.
namespace bearings {

/// Above the limit on a frame's bytes, so that a frame over that limit fails alone.
inline constexpr int kMaxMessageBytes = 49 << 20;
/// Models travel in pieces of this size.
inline constexpr size_t kChunkBytes = 1 << 20;
/// How far a sender may run ahead of its reader: enough to fill Wi-Fi, and little enough to stay fresh.
inline constexpr int kWindowBytes = 1 << 20;
inline constexpr uint32_t kRecordingFormatVersion = 1;

/// Saturates beyond ±292 years; what is not a number is 0.
int64_t ToNanoseconds(double seconds);
inline double ToSeconds(int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

void ToProto(const Pose2& pose, v1::Pose* out);
void ToProto(const Covariance& covariance, v1::Covariance* out);
void ToProto(Size size, v1::Size* out);
void ToProto(const Camera& camera, v1::Camera* out);
void ToProto(const OdometryNoise& noise, v1::OdometryNoise* out);
void ToProto(const TurnOptions& turn, v1::TurnOptions* out);
void ToProto(const Prior& prior, v1::Prior* out);
/// All but what needs the map: the view, and the names and positions of places.
void ToProto(const Answer& answer, v1::Answer* out);

Pose2 FromProto(const v1::Pose& pose);
Covariance FromProto(const v1::Covariance& covariance);
Size FromProto(const v1::Size& size);
/// `as_in_survey` becomes an unknown lens.
absl::StatusOr<Camera> FromProto(const v1::Camera& camera);
OdometryNoise FromProto(const v1::OdometryNoise& noise);
TurnOptions FromProto(const v1::TurnOptions& turn);
Prior FromProto(const v1::Prior& prior);
/// A state that this release does not know counts as searching.
Answer FromProto(const v1::Answer& answer);

}  // namespace bearings
