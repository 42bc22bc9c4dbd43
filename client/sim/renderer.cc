#include "client/sim/renderer.h"

#include <algorithm>
#include <bit>

#include "client/sim/artwork.h"
#include "client/sim/rays.h"

namespace bearings::sim {
namespace {

constexpr int kNoiseValues = 1 << 12;
constexpr int kMaxBlurPixels = 24;

float Dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector3 Along(const Vector3& from, const Vector3& step, float count) {
  return {from[0] + count * step[0], from[1] + count * step[1], from[2] + count * step[2]};
}

/// Rz(yaw) Ry(pitch) Rx(roll).
class Rotation {
 public:
  Rotation(float roll, float pitch, float yaw) {
    const float cr = std::cos(roll), sr = std::sin(roll), cp = std::cos(pitch), sp = std::sin(pitch);
    const float cy = std::cos(yaw), sy = std::sin(yaw);
    rows_ = {{{cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr},
              {sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr},
              {-sp, cp * sr, cp * cr}}};
  }

  Vector3 operator*(const Vector3& v) const { return {Dot(rows_[0], v), Dot(rows_[1], v), Dot(rows_[2], v)}; }

 private:
  std::array<Vector3, 3> rows_{};
};

Vector3 Narrow(const std::array<double, 3>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

}  // namespace

struct Renderer::Viewpoint {
  Rotation map_from_robot;
  Vector3 eye;
  Scene scene;
};

Renderer::Renderer(Site site, const Camera& camera, Size size, const Conditions& conditions)
    : site_(std::move(site)),
      camera_(camera),
      mount_(camera.mount.value_or(Mount{.z = kDefaultCameraHeight})),
      size_(size),
      conditions_(conditions),
      crowd_(conditions.passers_by, conditions.seed) {
  Random random{conditions.seed};
  if (conditions.relighting > 0)
    lighting_.emplace(PaintLighting(site_.width + site_.height, site_.depth + site_.height, random));
  for (int i = 0; i < kNoiseValues; ++i) noise_.push_back(random.Normal(conditions.noise));

  const Rotation robot_from_camera(mount_.roll, mount_.pitch, mount_.yaw);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      constexpr double kStep = 0.1;
      const auto centre = RayThrough(camera.lens, size, x, y);
      const auto right = RayThrough(camera.lens, size, x + kStep, y),
                 down = RayThrough(camera.lens, size, x, y + kStep);
      PixelRay& ray = rays_.emplace_back();
      if (!centre || !right || !down) continue;
      ray.centre = robot_from_camera * Narrow(*centre);
      ray.right = Along({}, Along(robot_from_camera * Narrow(*right), ray.centre, -1), 1 / kStep);
      ray.down = Along({}, Along(robot_from_camera * Narrow(*down), ray.centre, -1), 1 / kStep);
      ray.spread_squared = (Dot(ray.right, ray.right) + Dot(ray.down, ray.down)) / 2;
    }
  }
}

GreyImage Renderer::Render(const Shot& shot) const {
  const Pose2& pose = shot.map_from_robot;
  Random random{conditions_.seed, std::bit_cast<uint64_t>(shot.time_s)};
  const double roll = random.Normal(conditions_.wobble_rad), pitch = random.Normal(conditions_.wobble_rad);
  const Rotation map_from_robot(roll, pitch, pose.yaw);
  const Vector3 eye =
      Along(Narrow({pose.x, pose.y, 0}), map_from_robot * Narrow({mount_.x, mount_.y, mount_.z}), 1);
  const std::vector<Box> people = crowd_.Around(site_, shot);
  const Viewpoint viewpoint{map_from_robot, eye, Scene(site_, people, eye)};

  std::vector<Hit> hits(rays_.size());
  for (size_t i = 0; i < rays_.size(); ++i) {
    if (rays_[i].spread_squared > 0) hits[i] = Look(viewpoint, rays_[i].centre, rays_[i].spread_squared);
  }
  std::vector<float> light = SmoothEdges(viewpoint, hits);
  if (conditions_.shutter_s > 0) light = Blur(light, hits, shot.velocity);
  return Expose(light, random);
}

Hit Renderer::Look(const Viewpoint& viewpoint, const Vector3& ray_in_robot, float spread_squared) const {
  const Vector3 ray = viewpoint.map_from_robot * ray_in_robot;
  Hit hit = viewpoint.scene.Cast(ray, spread_squared);
  if (lighting_) {
    const auto [x, y, z] = Along(viewpoint.eye, ray, hit.distance);
    const float light = lighting_->Sample(x + 0.5f * z, y + 0.3f * z, 0, 0) / 255;  // Shadows fall aslant.
    hit.shade *= 1 + static_cast<float>(conditions_.relighting) * (light - 1);
  }
  return hit;
}

/// Textures are filtered already. Only a pixel at the border of two faces needs more rays.
std::vector<float> Renderer::SmoothEdges(const Viewpoint& viewpoint, const std::vector<Hit>& hits) const {
  constexpr float kRotatedGrid[4][2] = {{-0.375, -0.125}, {0.125, -0.375}, {0.375, 0.125}, {-0.125, 0.375}};
  const auto [width, height] = size_;
  std::vector<float> light(hits.size());
  for (int y = 0, i = 0; y < height; ++y) {
    const int above = y > 0 ? -width : 0, below = y + 1 < height ? width : 0;
    for (int x = 0; x < width; ++x, ++i) {
      const int surface = hits[i].surface;
      light[i] = hits[i].shade;
      if (surface < 0 ||
          (hits[i - (x > 0)].surface == surface && hits[i + (x + 1 < width)].surface == surface &&
           hits[i + above].surface == surface && hits[i + below].surface == surface)) {
        continue;
      }
      const PixelRay& ray = rays_[i];
      for (const auto& [right, down] : kRotatedGrid) {
        light[i] +=
            Look(viewpoint, Along(Along(ray.centre, ray.right, right), ray.down, down), ray.spread_squared)
                .shade;
      }
      light[i] /= 5;
    }
  }
  return light;
}

/// Averages each pixel along the path that its point takes across the image while the shutter is open.
std::vector<float> Renderer::Blur(const std::vector<float>& sharp, const std::vector<Hit>& hits,
                                  Velocity velocity) const {
  const double turn = velocity.rad_per_s * conditions_.shutter_s;
  const Vector3 travel =
      Narrow({velocity.m_per_s * conditions_.shutter_s - turn * mount_.y, turn * mount_.x, 0});
  const auto [width, height] = size_;
  std::vector<float> blurred = sharp;
  for (int y = 0, i = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++i) {
      if (hits[i].surface < 0) continue;
      const PixelRay& ray = rays_[i];
      const Vector3 sweep =
          Along(Along({}, {-ray.centre[1], ray.centre[0], 0}, turn), travel, 1 / hits[i].distance);
      const float dx = Dot(sweep, ray.right) / ray.spread_squared,
                  dy = Dot(sweep, ray.down) / ray.spread_squared;
      const float length = std::min<float>(std::max(std::abs(dx), std::abs(dy)), kMaxBlurPixels);
      if (length <= 1) continue;
      // The pixel itself, and pairs on both sides of it; the last pair counts in part.
      float sum = sharp[i], weights = 1;
      const float reach = (length - 1) / 2, per_step = 1 / std::max(std::abs(dx), std::abs(dy));
      for (int step = 1; step - 1 < reach; ++step) {
        const int across = std::lrint(dx * per_step * step), down = std::lrint(dy * per_step * step);
        const float weight = std::min(reach - (step - 1), 1.f);
        for (const int side : {-1, 1}) {
          sum += weight * sharp[std::clamp(y + side * down, 0, height - 1) * width +
                                std::clamp(x + side * across, 0, width - 1)];
        }
        weights += 2 * weight;
      }
      blurred[i] = sum / weights;
    }
  }
  return blurred;
}

GreyImage Renderer::Expose(const std::vector<float>& light, Random& random) const {
  const float gain = conditions_.exposure * std::exp(random.Normal(conditions_.exposure_jitter));
  GreyImage image(size_);
  for (size_t i = 0; i < light.size(); ++i) {
    image.pixels[i] = ToGrey(gain * light[i] + noise_[random.Bits() % kNoiseValues]);
  }
  return image;
}

}  // namespace bearings::sim
