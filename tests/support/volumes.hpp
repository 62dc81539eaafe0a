#pragma once

#include "bench/workload.hpp"
#include "core/volume.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace raydepth::test {

/// An axis-aligned grid with its centre at the origin.
Grid centred_grid(glm::ivec3 size, glm::dvec3 spacing_mm);

/// Each voxel holds the value at its centre.
Volume sampled(const Grid& grid, const std::function<double(glm::dvec3)>& value_at);

std::vector<float> voxels_of(const Volume& volume);
Volume open(const io::Input& input);
inline Volume open(const std::filesystem::path& path) {
    return open(io::Input{path});
}
inline Volume phantom(const std::string& size) {
    return open(io::Input{"phantom:" + size});
}

/// The accuracy contract for any one image, at up to `samples` of its pixels.
void expect_contract(const Engine& engine, const Shot& shot, std::span<const float> depth_mm,
                     std::size_t samples = 4000);
/// The same for a depth volume.
void expect_volume_contract(const Engine& engine, const Shot& shot, std::span<const float> depth_mm,
                            std::size_t samples);

} // namespace raydepth::test
