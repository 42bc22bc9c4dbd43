#pragma once

#include "core/features/appearance/matrix.h"
#include "core/image/grey_image.h"

// A turn shifts a panorama's rows, which changes only the phases of their spectra. So the magnitudes tell the
// place, and the phases the heading.

namespace bearings {

inline constexpr Size kPanoramaSize{256, 64};
/// Frequencies 0 to 32 turns a row are kept for the heading, and 0 to 15 describe the place.
inline constexpr int kHeadingFrequencies = 33, kPlaceFrequencies = 16;
inline constexpr int kSpectraSize = 2 * kHeadingFrequencies * kPanoramaSize.height;
inline constexpr int kMagnitudesSize = kPlaceFrequencies * kPanoramaSize.height;

/// The spectra of a panorama's edges, which unlike its brightness survive a change of light. They have unit
/// length, or none if the image is blank. Each frequency has its rows' real parts, then their imaginary ones.
Vector RowSpectra(const GreyImage& panorama);

/// The same for every heading of the camera.
Vector Magnitudes(const Eigen::Ref<const Vector>& spectra);

struct BestShift {
  float correlation = 0;  ///< At most 1.
  float turn_rad = 0;     ///< The frame's heading less the view's.
};

/// The turn at which two panoramas agree best, by one inverse FFT: about 2 µs.
BestShift Align(const Eigen::Ref<const Vector>& frame, const Eigen::Ref<const Vector>& view);

}  // namespace bearings
