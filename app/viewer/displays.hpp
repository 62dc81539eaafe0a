#pragma once

#include "core/display.hpp"

#include <map>

namespace raydepth::app {

/// The window and colours of each mode but depth, since their values have nothing in common.
class Displays {
public:
    /// What all modes share comes from the display of depth.
    Display of(Quantity quantity, Display depth) const {
        const auto found = scales_.find(quantity);
        const Scale own = found == scales_.end() ? Scale{} : found->second;
        depth.quantity = quantity;
        depth.colour_map = own.colour_map;
        depth.window_ends = own.window_ends;
        return depth;
    }

    void take(const Display& display) {
        Scale& scale = scales_[display.quantity];
        if (display.window_ends != scale.window_ends) scale.fitted_to.reset();
        scale.colour_map = display.colour_map;
        scale.window_ends = display.window_ends;
    }

    /// A window follows the look, as its energy or level is dragged, until the user has set one.
    bool needs_fitting(const Look& look, bool is_draft) {
        const Scale& scale = scales_[look.quantity()];
        return is_measure(look.quantity()) &&
               (!scale.window_ends ||
                (scale.fitted_to && (scale.fitted_to != look || (scale.is_of_draft && !is_draft))));
    }
    void fit(const Look& look, bool is_draft, std::span<const float> pixels) {
        Scale& scale = scales_[look.quantity()];
        scale.window_ends = fitting_window(pixels, look.quantity());
        scale.fitted_to = look;
        scale.is_of_draft = is_draft;
    }
    void forget_windows() {
        for (auto& [quantity, scale] : scales_) scale.window_ends.reset();
    }

private:
    struct Scale {
        std::optional<ColourMap> colour_map;
        std::optional<glm::vec2> window_ends;
        std::optional<Look> fitted_to;
        bool is_of_draft = false;
    };

    std::map<Quantity, Scale> scales_;
};

} // namespace raydepth::app
