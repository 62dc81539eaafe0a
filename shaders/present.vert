// One triangle that covers the viewport.

// The viewport's size in widths and heights of the image. It is not 1 while a coarser or older frame stands in.
uniform vec2 image_scale;

out vec2 image_at;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    // Row 0 of a depth map is its top.
    image_at = 0.5 + vec2(0.5, -0.5) * corner * image_scale;
    gl_Position = vec4(corner, 0.0, 1.0);
}
