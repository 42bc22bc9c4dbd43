#include <benchmark/benchmark.h>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/renderer.h"

namespace bearings::sim {
namespace {

Site LargeWarehouse() { return MakeWarehouse({.aisles = 20, .aisle_length = 50}); }

void Render(benchmark::State& state, const Site& site, const Conditions& conditions) {
  const Renderer renderer(site, {FieldOfViewLens{Radians(70)}}, {160, 120}, conditions);
  const std::vector<Shot> shots = PlanDrive(site, 2000, {.speed_m_per_s = 2});
  size_t next = 0;
  while (state.KeepRunning()) benchmark::DoNotOptimize(renderer.Render(shots[next++ % shots.size()]));
}

void BuildLargeWarehouse(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(LargeWarehouse());
}

BENCHMARK_CAPTURE(Render, rooms, MakeRooms(), {})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Render, large_warehouse, LargeWarehouse(), {})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Render, large_warehouse_hard, LargeWarehouse(),
                  {.relighting = 1, .passers_by = 0.3, .shutter_s = 0.02})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(BuildLargeWarehouse)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bearings::sim
