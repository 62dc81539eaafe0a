#pragma once

#include "core/phantom/slice_painter.hpp"

#include <vector>

namespace raydepth::phantom {

/// The chest, in LPS mm about its centre: x towards the patient's left, y towards the back, z towards the head.
class Anatomy {
public:
    Anatomy();
    void paint(SlicePainter& painter) const;

private:
    std::vector<Rod> lung_vessels_;
    std::vector<Rod> great_vessels_;
    std::vector<Rod> airways_;
    std::vector<Rod> cartilage_;
    std::vector<Rod> bones_;
};

} // namespace raydepth::phantom
