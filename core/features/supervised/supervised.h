#pragma once

#include "core/features/methods.h"

namespace bearings {

/// Linear features that are chosen to leave the least entropy in the position, with kernel densities for the
/// likelihood. docs/papers.md has the equations.
MethodEntry SupervisedMethod();

}  // namespace bearings
