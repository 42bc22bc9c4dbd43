#pragma once

#include "core/features/methods.h"

namespace bearings {

/// The methods of "Egomotion Estimation as an Appearance-Based Classification Problem": a 60x60 image is
/// projected to a few components, and each view is a Gaussian there. docs/papers.md has the equations.
MethodEntry PcaMethod();
MethodEntry KernelPcaMethod();
MethodEntry ApexMethod();

}  // namespace bearings
