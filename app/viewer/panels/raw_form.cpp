#include "app/viewer/panels/raw_form.hpp"

#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/raw.hpp"

#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>

#include <algorithm>

namespace raydepth::app {

RawForm::RawForm(io::Input input) : input_(std::move(input)) {
    std::error_code gone;
    file_bytes_ = std::filesystem::file_size(input_.location, gone);
    const io::RawFormat known = io::raw_format_of(input_);
    type_ = known.type.value_or(io::ScalarType::int16);
    byte_order_ = known.byte_order.value_or(io::ByteOrder::little);
    spacing_mm_ = known.spacing_mm.value_or(glm::dvec3(1));
    const std::uint64_t usual_slices = file_bytes_ / io::raw_bytes({.size = glm::ivec3(512, 512, 1), .type = type_});
    size_ = glm::clamp(known.size.value_or(glm::ivec3(512, 512, usual_slices)), 1, max_voxels_per_axis);
    slice_ = size_.z / 2;
    refresh_preview();
}

io::Input RawForm::described() const {
    io::Input input = input_;
    input.raw = {size_, type_, glm::round(glm::dvec3(spacing_mm_) * 1e6) / 1e6, byte_order_, input_.raw.header_bytes};
    return input;
}

void RawForm::refresh_preview() {
    const Volume slice = io::peek_raw(described(), slice_, 256);
    const std::vector<float> sample = sorted_sample(slice, 4096);
    const double black = sample[sample.size() / 100], range = std::max(sample[sample.size() * 99 / 100] - black, 1e-6);
    std::vector<glm::u8vec4> pixels(slice.grid.voxel_count());
    const auto shade_grey = [&](const auto& values) {
        for (std::size_t at = 0; at < pixels.size(); ++at)
            pixels[at] = {glm::u8vec3(255 * std::clamp((values[at] - black) / range, 0.0, 1.0)), 255};
    };
    std::visit(shade_grey, slice.values);
    glBindTexture(GL_TEXTURE_2D, preview_.get());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, slice.grid.size.x, slice.grid.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
}

bool RawForm::draw_fields() {
    row("Voxels");
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    bool changed = ImGui::InputInt3("##size", &size_.x);
    if (changed) slice_ = size_.z / 2;
    row("Type");
    changed |= choose("##type", type_);
    row("Byte order");
    changed |= choose("##order", byte_order_);
    row("Header bytes");
    changed |= ImGui::InputScalar("##header", ImGuiDataType_U64, &input_.raw.header_bytes);
    row("Spacing, mm");
    ImGui::InputFloat3("##spacing", &spacing_mm_.x, "%g");
    row("Show slice");
    changed |= ImGui::SliderInt("##slice", &slice_, 0, size_.z - 1);

    size_ = glm::clamp(size_, 1, max_voxels_per_axis);
    slice_ = std::clamp(slice_, 0, size_.z - 1);
    for (int axis = 0; axis < 3; ++axis)
        spacing_mm_[axis] = spacing_mm_[axis] > 1e-3F ? std::min(spacing_mm_[axis], 999.0F) : 1e-3F;
    input_.raw.header_bytes = std::min(input_.raw.header_bytes, file_bytes_);
    return changed;
}

std::optional<io::Input> RawForm::draw() {
    paragraph("A raw file does not say how it is laid out. Set that here until the slice looks right.");
    if (draw_fields()) refresh_preview();
    const glm::vec2 extent_mm = glm::vec2(size_) * glm::vec2(spacing_mm_);
    const glm::vec2 shown = extent_mm * (lines(16) / std::max(extent_mm.x, extent_mm.y));
    // The room for the slice stays the same, so that the fields do not move under the mouse.
    const float top = ImGui::GetCursorPosY();
    ImGui::SetCursorPos({(ImGui::GetWindowWidth() - shown.x) / 2, top + (lines(16) - shown.y) / 2});
    ImGui::Image(preview_.get(), shown);
    ImGui::SetCursorPosY(top + lines(16.5F));

    const std::uint64_t needed = io::raw_bytes(described().raw);
    const bool fits = needed == file_bytes_;
    paragraph(fmt::format("The file has {} bytes, and this layout makes {}.", file_bytes_, needed),
              fits ? theme::good : theme::caution);
    ImGui::BeginDisabled(!fits);
    const bool opens = ImGui::Button("Open") || (fits && ImGui::IsKeyPressed(ImGuiKey_Enter, false));
    ImGui::EndDisabled();
    ImGui::SameLine();
    return opens ? std::optional(described()) : std::nullopt;
}

} // namespace raydepth::app
