#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "core/formats/pose.h"

namespace bearings::sim {

/// SplitMix64. Unlike the standard distributions it gives the same site with every library, and it costs
/// nothing to seed.
class Random {
 public:
  /// Any change to any of the keys gives an unrelated stream.
  Random(std::initializer_list<uint64_t> keys) {
    for (const uint64_t key : keys) state_ = Bits() ^ key;
  }

  uint64_t Bits() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  double Uniform(double low = 0, double high = 1) { return low + (high - low) * (Bits() >> 11) * 0x1p-53; }
  bool Chance(double probability) { return Uniform() < probability; }

  double Normal(double sigma) {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return sigma * radius * std::cos(Uniform(0, 2 * kPi));
  }

 private:
  uint64_t state_ = 0;
};

}  // namespace bearings::sim
