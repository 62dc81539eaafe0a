#pragma once

#include "core/bricks.hpp"
#include "core/sight_view.hpp"

#include <memory>

namespace raydepth {

/// A volume as the modes that sample HU read it, whatever their settings.
struct Scenery {
    Scenery(const Volume& volume, const ValueRange& range, const Mask* body)
        : values(volume, range, body), bricks(values) {}

    ValueGrid values;
    Bricks bricks;
};

/// Scenery, with the tables for one look.
class Sight {
public:
    Sight(std::shared_ptr<const Scenery> scenery, const Look& look, const VoxelBox& crop);
    Sight(const Sight&) = delete;
    Sight& operator=(const Sight&) = delete;

    const std::shared_ptr<const Scenery>& scenery() const { return scenery_; }
    /// It points into host memory.
    const SightView& view() const { return view_; }
    std::span<const Tally> tallies() const { return tallies_; }
    std::span<const std::uint8_t> clearances() const { return clearances_; }

private:
    /// Each returns what Bricks::clearances takes.
    std::vector<int> take_level(double level_hu);
    std::vector<int> take_transfer(const Transfer& transfer);

    std::shared_ptr<const Scenery> scenery_;
    std::vector<Tally> tallies_;
    std::vector<std::uint8_t> clearances_;
    SightView view_;
};

/// A wall that lets nothing through still needs a finite figure.
float extinction_per_mm(float opacity);

} // namespace raydepth
