#include "core/image/resize.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <cmath>

namespace bearings {

GreyImage Resize(const GreyImage& image, Size size) {
  if (image.size == size) return image;
  // Frames and views are already spread over the cores, so OpenCV's own threads would only compete.
  [[maybe_unused]] static const bool kSingleThreaded = (cv::setNumThreads(0), true);
  GreyImage resized(size);
  const cv::Mat from(image.size.height, image.size.width, CV_8U, const_cast<uint8_t*>(image.pixels.data()));
  cv::Mat to(size.height, size.width, CV_8U, resized.pixels.data());
  cv::resize(from, to, to.size(), 0, 0, size.width < image.size.width ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

Size ShrinkToFit(Size size, int pixels) {
  const double scale = std::min(1.0, std::sqrt(pixels / (static_cast<double>(size.width) * size.height)));
  return {std::max(1, static_cast<int>(std::lround(size.width * scale))),
          std::max(1, static_cast<int>(std::lround(size.height * scale)))};
}

}  // namespace bearings
