#pragma once

// What a study gives. Where it compares, every depth here is a difference, and NaN stands for one that would be wrong
// because its ray meets the edge of either scan.

#include "core/angle_map.hpp"
#include "core/outline.hpp"
#include "engine/study.hpp"

#include <span>
#include <stop_token>

namespace raydepth {

/// Like Engine::render. A map to a target's surface is NaN beside the target, and through the scan's edge.
double measure_maps(const Study& study, std::span<const Shot> shots, const Launch& launch, std::span<float> depth_mm,
                    const std::stop_token& stop = {});

/// Like Engine::depth_to.
double measure_grid(const Study& study, const Shot& shot, const Grid& points, VoxelBlock block,
                    std::span<float> depth_mm, Progress& progress, const std::stop_token& stop = {});
/// Sets to NaN the depths of points that cannot be trusted. In a comparison, measure_grid has done so.
void mask_grid(const Study& study, const Shot& shot, const Grid& points, std::span<float> depth_mm);

/// For each shot, the depth of the target's voxels or, with no target, of the isocenter.
std::vector<TargetDepth> measure_target(const Study& study, std::span<const Shot> shots, Progress& progress);

/// `beam` gives all but the gantry and couch angles.
AngleMap measure_angles(const Study& study, const Shot& beam, std::vector<double> gantry_deg,
                        std::vector<double> couch_deg, Progress& progress);
/// Every 5 degrees of gantry, and every 10 of couch from -90 to 90.
std::vector<double> usual_gantry_deg();
std::vector<double> usual_couch_deg();

/// Of those that are not NaN.
DepthStats stats_of(std::span<const float> depth_mm);

/// Hatching where the rays enter through the scan's edge. A comparison has NaN instead.
Outline scan_edge_outline(const Study& study, const Shot& shot);
/// Whether some of a plain depth map's rays enter through the scan's edge.
bool reads_too_shallow(const Study& study, const Shot& shot);
/// All that is drawn over a map: that, and then the structures.
std::vector<Outline> outlines_of(const Study& study, std::span<const Structure> structures, const Shot& shot);

/// The same beam in the other CT's own coordinates.
Shot seen_by_other(const Study& study, Shot shot);

} // namespace raydepth
