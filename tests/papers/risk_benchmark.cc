#include <benchmark/benchmark.h>

#include "core/features/supervised/fit.h"

// Where the binned risk overtakes the exact one, which is what MakeRisk goes by.

namespace bearings {
namespace {

void Evaluate(benchmark::State& state, decltype(&MakeExactRisk) make) {
  const int axes = state.range(0), samples = state.range(1);
  const Matrix positions = 1.7 * Matrix::Random(samples, axes - 1);
  const Matrix feature = positions.col(0) + Matrix::Random(samples, 1);
  const std::unique_ptr<Risk> risk = make(positions, Matrix(samples, 0), {KernelWidth(samples), true});
  Matrix gradient;
  while (state.KeepRunning()) benchmark::DoNotOptimize(risk->Evaluate(feature, gradient));
}

void Sizes(benchmark::internal::Benchmark* sizes) {
  sizes->ArgNames({"axes", "samples"})
      ->ArgsProduct({{2, 3}, {150, 300, 1000, 2000, 4000}})
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(Evaluate, exact, MakeExactRisk)->Apply(Sizes);
BENCHMARK_CAPTURE(Evaluate, binned, MakeBinnedRisk)->Apply(Sizes);

}  // namespace
}  // namespace bearings
