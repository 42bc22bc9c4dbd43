// What the client library spends on a raw colour frame, and what it then uploads at 10 Hz.
#include <benchmark/benchmark.h>

#include "client/compress.h"
#include "client/robot.h"
#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/renderer.h"
#include "core/image/resize.h"

namespace bearings::client {
namespace {

std::vector<std::string> ColourFrames(Size size) {
  const sim::Site site = sim::MakeWarehouse({});
  const sim::Renderer renderer(site, {FieldOfViewLens{Radians(70)}}, size, {});
  std::vector<std::string> frames;
  for (const sim::Shot& shot : sim::PlanDrive(site, 12, {.step_s = 4})) {
    std::string& frame = frames.emplace_back();
    for (const uint8_t grey : renderer.Render(shot).pixels) frame.append(3, static_cast<char>(grey));
  }
  return frames;
}

void Upload(benchmark::State& state, Size size) {
  static std::vector<std::string> frames;
  if (frames.empty() || std::ssize(frames.front()) != 3L * size.width * size.height)
    frames = ColourFrames(size);
  const Size asked = ShrinkToFit(size, 160 * 120);  // By a model that this camera surveyed.
  const int quality = RobotOptions().jpeg_quality;
  size_t sent = 0, bytes = 0;
  while (state.KeepRunning()) {
    bytes += ShrinkAndEncode({frames[sent++ % frames.size()], "bgr8", size}, asked, quality).value().size();
  }
  state.counters["KB/s"] = 10 * 1e-3 * bytes / sent;
}

BENCHMARK_CAPTURE(Upload, 160x120, Size{160, 120})->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(Upload, 640x480, Size{640, 480})->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(Upload, 848x480, Size{848, 480})->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(Upload, 1280x720, Size{1280, 720})->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(Upload, 1920x1080, Size{1920, 1080})->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace bearings::client
