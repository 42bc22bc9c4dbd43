#pragma once

#include "core/features/methods.h"

namespace bearings {

/// The default method. It retrieves views by their edges, and then aligns the frame to them if the camera
/// is known, or compares them patch by patch if it is not. docs/method.md explains it.
MethodEntry FastMethod();

}  // namespace bearings
