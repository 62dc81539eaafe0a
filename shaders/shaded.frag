// Shows a shaded volume or surface. shading.glsl and depths.glsl are put in front of this file.

out vec4 screen_colour;

vec3 colour_of_texel(ivec2 at) {
    float pixel = texelFetch(depths, clamp(at, ivec2(0), textureSize(depths, 0) - 1), 0).r;
#if defined(VOLUME)
    return unpacked_colour(pixel);
#elif defined(BY_DEPTH)
    return lighted(colour_of(pixel), pixel);
#else
    return lighted(surface_colour, pixel);
#endif
}

// Packed values cannot be blended, so where a coarser frame stands in, their colours are.
void main() {
    vec2 at = image_at * vec2(textureSize(depths, 0)) - 0.5;
    ivec2 low = ivec2(floor(at + 1.0 / 64.0));
    vec2 share = at - vec2(low);
    share *= step(1.0 / 64.0, share);
    vec3 upper = mix(colour_of_texel(low), colour_of_texel(low + ivec2(1, 0)), share.x);
    vec3 lower = mix(colour_of_texel(low + ivec2(0, 1)), colour_of_texel(low + ivec2(1, 1)), share.x);
    screen_colour = vec4(mix(upper, lower, share.y), 1.0);
}
