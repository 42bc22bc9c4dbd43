#include "core/belief/looks.h"

#include <algorithm>

#include "core/formats/pose.h"

namespace bearings {

float Looks::Cover(int bin, double heading_rad, double field_of_view_rad) {
  if (field_of_view_rad > 1.5 * kPi) return 1;
  // With this half-width, a turn by the field of view is 92% new, and a turn by half of it 59%.
  const double half_width = std::max(0.7 * field_of_view_rad, 2 * kPi / kBins);
  const double apart = std::abs(bin * (2 * kPi / kBins) - kPi - heading_rad);
  return static_cast<float>(std::max(0.0, 1 - std::min(apart, 2 * kPi - apart) / half_width));
}

double Looks::Novelty(double heading_rad, double field_of_view_rad) const {
  heading_rad = WrapAngle(heading_rad);
  double fresh = 0, whole = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    const float cover = Cover(bin, heading_rad, field_of_view_rad);
    fresh += std::max(0.0F, cover - seen_[bin]);
    whole += cover;
  }
  return fresh / whole;
}

void Looks::Add(double heading_rad, double field_of_view_rad) {
  heading_rad = WrapAngle(heading_rad);
  for (int bin = 0; bin < kBins; ++bin) {
    seen_[bin] = std::max(seen_[bin], Cover(bin, heading_rad, field_of_view_rad));
  }
}

void Looks::Fade(double share) {
  const auto kept = static_cast<float>(std::max(0.0, 1 - share));
  for (float& seen : seen_) seen = seen < 1e-6F ? 0 : seen * kept;
}

bool Looks::IsValid() const {
  return std::ranges::all_of(seen_, [](float seen) { return seen >= 0 && seen <= 1; });
}

}  // namespace bearings
