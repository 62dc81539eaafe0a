// Paints an image and its annotations without OpenGL, so that a PNG needs no display.

#include "core/annotations.hpp"
#include "core/error.hpp"
#include "embedded/font.hpp"
#include "io/maps/formats.hpp"
#include "io/maps/png.hpp"

#include <freetype/freetype.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/hash.hpp>

#include <algorithm>
#include <locale>
#include <unordered_map>
#include <utility>

namespace raydepth::io {
namespace {

void blend(Picture& picture, glm::ivec2 at, const glm::vec4& colour) {
    if (at.x < 0 || at.y < 0 || at.x >= picture.size.x || at.y >= picture.size.y) return;
    glm::u8vec3& pixel = picture.at(at.x, at.y);
    pixel = glm::mix(glm::vec3(pixel), 255.0F * glm::vec3(colour), colour.a) + 0.5F;
}

std::u32string code_points(const std::string& utf8) {
    std::u32string decoded(utf8.size(), 0);
    std::mbstate_t state{};
    const auto* first = reinterpret_cast<const char8_t*>(utf8.data());
    const char8_t* read = nullptr;
    char32_t* written = nullptr;
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, first, first + utf8.size(), read, decoded.data(), decoded.data() + decoded.size(), written);
    return decoded.substr(0, written - decoded.data());
}

class Typesetter {
public:
    Typesetter() {
        FT_Library library = nullptr;
        check(FT_Init_FreeType(&library));
        library_.reset(library);
        FT_Face face = nullptr;
        const std::string_view font = embedded::font();
        check(FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), std::ssize(font), 0, &face));
        face_.reset(face);
    }

    void draw(Picture& picture, const Annotations::Label& label) {
        // The height is that of a line, as in the viewer.
        FT_Size_RequestRec request{.type = FT_SIZE_REQUEST_TYPE_REAL_DIM, .height = std::lround(64 * label.height)};
        check(FT_Request_Size(face_.get(), &request));
        const std::u32string text = code_points(label.text);
        float width = 0;
        for (const char32_t letter : text) width += static_cast<float>(glyph(letter).advance.x) / 64;
        const float ascent =
            label.height * static_cast<float>(face_->ascender) / static_cast<float>(face_->ascender - face_->descender);
        const glm::ivec2 pen(
            glm::round(label.at - label.pivot * glm::vec2(width, label.height) + glm::vec2(0, ascent)));
        stamp(picture, text, pen + 1, Annotations::shadow);
        stamp(picture, text, pen, glm::vec4(1));
    }

private:
    static void check(FT_Error status) {
        if (status != 0) throw Error("the built-in font failed with FreeType error {}", status);
    }

    const FT_GlyphSlotRec& glyph(char32_t letter) {
        check(FT_Load_Char(face_.get(), letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT));
        return *face_->glyph;
    }

    void stamp(Picture& picture, const std::u32string& text, glm::ivec2 pen, const glm::vec4& colour) {
        for (const char32_t letter : text) {
            const FT_GlyphSlotRec& shape = glyph(letter);
            for (int y = 0; std::cmp_less(y, shape.bitmap.rows); ++y) {
                for (int x = 0; std::cmp_less(x, shape.bitmap.width); ++x) {
                    const float coverage = static_cast<float>(shape.bitmap.buffer[y * shape.bitmap.pitch + x]) / 255;
                    blend(picture, pen + glm::ivec2(shape.bitmap_left + x, y - shape.bitmap_top),
                          colour * glm::vec4(1, 1, 1, coverage));
                }
            }
            pen.x += static_cast<int>(shape.advance.x / 64);
        }
    }

    Owned<FT_LibraryRec_, FT_Done_FreeType> library_;
    Owned<FT_FaceRec, FT_Done_Face> face_;
};

void draw(Picture& picture, const Annotations& marks) {
    for (const Annotations::Box& box : marks.boxes) {
        const glm::ivec2 low(box.low), high(box.high);
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) blend(picture, {x, y}, box.colour);
        }
    }
    Typesetter typesetter;
    for (const Annotations::Label& label : marks.labels) typesetter.draw(picture, label);
}

void draw(Picture& picture, const Outline& outline, float width) {
    // Strokes meet, so each pixel takes the most that any one of them covers.
    std::unordered_map<glm::ivec2, float> coverage;
    const glm::vec2 last = picture.size - 1;
    for (const auto& [from, to] : outline.strokes) {
        const glm::vec2 along = to - from;
        const glm::ivec2 low = glm::clamp(glm::min(from, to) - width, glm::vec2(0), last),
                         high = glm::clamp(glm::max(from, to) + width, glm::vec2(0), last);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec2 away = glm::vec2(x, y) + 0.5F - from;
                const float share =
                    std::clamp(glm::dot(away, along) / std::max(glm::dot(along, along), 1e-6F), 0.0F, 1.0F);
                const float ink = std::min((width + 1) / 2 - glm::length(away - share * along), 1.0F);
                if (ink > 0) coverage[{x, y}] = std::max(coverage[{x, y}], ink);
            }
        }
    }
    for (const auto& [pixel, ink] : coverage) blend(picture, pixel, outline.colour * glm::vec4(1, 1, 1, ink));
}

} // namespace

Picture paint_map(const Maps& maps) {
    const Shot& shot = maps.shots.front();
    Picture picture(shot.size);
    shade_all(maps.pixels, shot.size, maps.display, picture.pixels);
    const float scale = std::max(static_cast<float>(std::min(shot.size.x, shot.size.y)) / 760, 1.0F);
    if (maps.outlines && maps.display.annotated) {
        for (const Outline& outline : maps.outlines(shot)) draw(picture, outline, outline_width * scale);
    }
    draw(picture, annotate(shot, maps.display, maps.about.caption, scale));
    return picture;
}

Picture paint_marks(glm::ivec2 size, const Annotations& marks) {
    Picture picture(size);
    draw(picture, marks);
    return picture;
}

} // namespace raydepth::io
