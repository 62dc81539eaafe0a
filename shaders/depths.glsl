// What the fragment shaders read an image with.

uniform sampler2D depths;
uniform sampler2D colours;
uniform vec2 window_mm;
uniform float contour_mm;
uniform vec2 pixel_step; // One screen pixel, in the units of image_at.

in vec2 image_at;

float depth_at(float right, float down) {
    return textureLod(depths, image_at + vec2(right, down) * pixel_step, 0.0).r;
}

vec2 depth_gradient() {
    return 0.5 * vec2(depth_at(1.0, 0.0) - depth_at(-1.0, 0.0), depth_at(0.0, 1.0) - depth_at(0.0, -1.0));
}

vec3 colour_of(float depth_mm) {
    float stops = float(textureSize(colours, 0).x);
    float along = (0.5 + window_share(depth_mm, window_mm) * (stops - 1.0)) / stops;
    return textureLod(colours, vec2(along, 0.5), 0.0).rgb;
}
