#pragma once

namespace bearings {

/// Why a session is not on its model's current version. See ModelNotice in answer.proto.
enum class ModelNotice { kNone, kPinned, kOtherMap, kIncompatible, kRemoved };

}  // namespace bearings
