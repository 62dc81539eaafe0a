#pragma once

#include "core/display.hpp"
#include "core/shot.hpp"

#include <glm/vec4.hpp>

#include <string>
#include <vector>

namespace raydepth {

/// What is drawn over a depth map, laid out once for the window and for saved pictures. Places are in pixels of the
/// image from its top left.
struct Annotations {
    static constexpr glm::vec4 shadow{0, 0, 0, 0.7F};

    struct Box {
        glm::vec2 low;
        glm::vec2 high;
        glm::vec4 colour;
    };
    struct Label {
        std::string text;
        glm::vec2 at;
        glm::vec2 pivot; ///< The point of the text that lies there: (0, 0) is its top left, (1, 1) its bottom right.
        float height;
    };

    std::vector<Box> boxes;
    std::vector<Label> labels; ///< White, over a shadow one pixel down and right.
};

/// Lays marks out in units of `scale` pixels.
class Sheet {
public:
    static constexpr float text_height = 14;

    Sheet(glm::ivec2 pixels, float scale) : size(glm::vec2(pixels) / scale), scale_(scale) {}

    void box(glm::vec2 low, glm::vec2 high, glm::vec4 colour);
    void label(std::string text, glm::vec2 at, glm::vec2 pivot, float height = text_height);
    /// `high` is its bottom right.
    void colour_bar(const Display& display, glm::vec2 high, float length);
    /// The patient's side at the middle of each edge.
    void letters(const Orientation& view, float inset, float height);
    float scale() const { return scale_; }

    glm::vec2 size;
    Annotations marks;

private:
    float scale_;
};

/// What a picture says about itself, besides its angles.
struct Caption {
    std::string calibration;
    std::vector<std::string> lines;
};

/// The colour bar, orientation letters, scale bar and caption, `scale` times their usual size. A picture that is too
/// small to carry them gets none.
Annotations annotate(const Shot& shot, const Display& display, const Caption& caption, float scale);

/// The patient's sides that `direction` points to, the main one first, such as "L" or "PS".
std::string direction_letters(const glm::dvec3& direction);

} // namespace raydepth
