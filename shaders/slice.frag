// A CT slice under a wash of depth. shading.glsl and depths.glsl are put in front of this file.

uniform sampler2D anatomy;
uniform vec2 window_hu;
uniform float opacity;

out vec4 screen_colour;

void main() {
    float hu = textureLod(anatomy, image_at, 0.0).r, depth_mm = depth_at(0.0, 0.0);
    vec3 colour = vec3(window_share(hu, window_hu));
    if (isnan(hu)) {
        colour = vec3(0.0);
    } else if (isnan(depth_mm)) {
        // Hatched: the ray has come through the scan's edge.
        if (int(gl_FragCoord.x + gl_FragCoord.y) % 7 == 0) colour = mix(colour, vec3(0.3, 0.9, 1.0), 0.6);
    } else {
        colour = with_contour(mix(colour, colour_of(depth_mm), opacity), depth_mm, depth_gradient(), contour_mm);
    }
    screen_colour = vec4(colour, 1.0);
}
