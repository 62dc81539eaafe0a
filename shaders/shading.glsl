// How a pixel's float becomes a colour. The viewer's shader and the PNG writer both compile this file, so it keeps to what
// GLSL and C++ with glm have in common.

const vec3 no_depth_colour = vec3(0.25f, 0.25f, 0.27f);
const vec3 surface_colour = vec3(0.93f, 0.87f, 0.76f);

float window_share(float value, vec2 window) {
    return clamp((value - window.x) / (window.y - window.x), 0.0f, 1.0f);
}

// The next two read what core/sight_view.hpp packs.
vec3 unpacked_colour(float pixel) {
    int bits = int(pixel);
    return vec3(bits >> 16, (bits >> 8) & 255, bits & 255) / 255.0f;
}

vec3 lighted(vec3 colour, float pixel) {
    float light = float(floatBitsToInt(pixel) & 255) / 200.0f;
    return isnan(pixel) ? vec3(0.0f) : min(colour * min(light, 1.0f) + max(light - 1.0f, 0.0f), 1.0f);
}

// Draws a line wherever depth is a multiple of the interval. `gradient` is in mm a pixel.
vec3 with_contour(vec3 colour, float depth_mm, vec2 gradient, float interval_mm) {
    if (interval_mm <= 0.0f || isnan(depth_mm + gradient.x + gradient.y)) return colour;
    depth_mm = abs(depth_mm);
    float level_mm = max(floor(depth_mm / interval_mm + 0.5f), 1.0f) * interval_mm;
    // The margin keeps a flat region that lies on a level from filling with ink.
    float pixels_away = (abs(depth_mm - level_mm) + 0.01f) / max(length(gradient), 0.0001f);
    float ink = clamp((0.76f - dot(colour, vec3(0.3f, 0.6f, 0.1f))) / 0.08f, 0.0f, 1.0f); // Dark on light colours.
    return mix(colour, vec3(ink), 0.6f * clamp(1.1f - pixels_away, 0.0f, 1.0f));
}
