#pragma once

#include <cstdint>

#include "core/features/appearance/pca.h"

namespace bearings {

struct TrainListener;

/// Principal components by APEX (Kung and Diamantaras): a network whose forward weights w learn by Oja's
/// Hebbian rule, and whose lateral weights c learn to remove from each output what earlier ones hold.
///
///   y_j = w_j·x - Σ_{i<j} c_ji y_i     w_j += b_j (y_j x - y_j² w_j)     c_ji += b_j (y_j y_i - y_j² c_ji)
///
/// An epoch costs O(samples x pixels x components), and it takes up to 100. The samples must differ.
Basis FitApex(Matrix samples, int components, uint64_t seed, const TrainListener& listener);

}  // namespace bearings
