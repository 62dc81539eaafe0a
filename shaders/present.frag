// Colours a depth map. shading.glsl and depths.glsl are put in front of this file.

out vec4 screen_colour;

void main() {
    float depth_mm = depth_at(0.0, 0.0);
    vec3 colour = colour_of(depth_mm);
#ifdef CONTOURS
    colour = with_contour(colour, depth_mm, depth_gradient(), contour_mm);
#endif
    screen_colour = vec4(isnan(depth_mm) ? no_depth_colour : colour, 1.0);
}
