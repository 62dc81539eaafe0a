#pragma once

#include "core/look.hpp"

#include <glm/vec2.hpp>

#include <span>

namespace raydepth::app {

/// Opacity and colour against HU, as points to drag over the volume's histogram.
class TransferEditor {
public:
    void draw(Look& look, std::span<const float> sorted_sample);

private:
    void draw_plot(Transfer& transfer, std::span<const float> sorted_sample);
    void drag_points(Transfer& transfer);
    void draw_chosen_point(Transfer& transfer);

    std::size_t chosen_ = 0;
    glm::dvec2 shown_hu_{-1000, 1600};
};

} // namespace raydepth::app
