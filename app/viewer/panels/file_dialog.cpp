#include "app/viewer/panels/file_dialog.hpp"

#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/input.hpp"
#include "io/text.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace raydepth::app {

namespace fs = std::filesystem;

void FileDialog::ask_for_volume(const char* title, std::function<void(const std::string&)> use) {
    ask(title, std::move(use));
    wants_volume_ = true;
}

void FileDialog::ask(const char* title, std::function<void(const std::string&)> use) {
    title_ = title;
    wants_volume_ = false;
    use_ = std::move(use);
    std::error_code gone;
    enter(folder_.empty() ? fs::current_path(gone) : folder_);
}

void FileDialog::enter(const fs::path& folder) {
    folder_ = folder;
    typed_ = folder_.string();
    entries_.clear();
    std::error_code problem;
    for (fs::directory_iterator entry(folder_, problem), end; !problem && entry != end; entry.increment(problem)) {
        std::error_code unknown_kind;
        std::string name = entry->path().filename().string();
        if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(unknown_kind), std::move(name)});
    }
    std::ranges::sort(entries_);
    problem_ = problem ? problem.message() : "";
}

std::optional<std::string> FileDialog::draw_path_field() {
    if (ImGui::Button("Up")) enter(folder_.parent_path());
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    if (!ImGui::InputText("##path", &typed_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
        return std::nullopt;
    if (io::names_phantom(typed_)) return typed_;
    const fs::path path = (folder_ / io::typed_path(typed_)).lexically_normal();
    if (std::error_code absent; !fs::is_directory(path, absent)) return path.string();
    enter(path.has_filename() ? path : path.parent_path());
    return std::nullopt;
}

std::optional<std::string> FileDialog::draw_entries() {
    std::optional<Entry> clicked;
    ImGui::BeginChild(folder_.c_str(), {0, std::min(lines(22), 0.55F * ImGui::GetIO().DisplaySize.y)},
                      ImGuiChildFlags_FrameStyle);
    if (!problem_.empty()) paragraph(problem_, theme::bad);
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(entries_.size()));
    while (visible.Step()) {
        for (int index = visible.DisplayStart; index < visible.DisplayEnd; ++index) {
            const Entry& entry = entries_[index];
            if (text_choice(index, io::printable(entry.name) + (entry.is_file ? "" : "/"))) clicked = entry;
        }
    }
    ImGui::EndChild();
    // The second click of a double click would land on whatever the first one brought up.
    if (!clicked || ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] > 1) return std::nullopt;
    if (clicked->is_file) return (folder_ / clicked->name).string();
    enter(folder_ / clicked->name);
    return std::nullopt;
}

std::optional<std::string> FileDialog::draw_buttons() {
    if (!wants_volume_) return std::nullopt;
    paragraph("Pick a file, or open a whole folder of DICOM files. Any one slice opens its series.", theme::dim);
    std::optional<std::string> chosen;
    if (ImGui::Button("Open this folder")) chosen = folder_.string();
    ImGui::SameLine();
    if (ImGui::Button("Built-in phantom")) chosen = "phantom";
    ImGui::SameLine();
    return chosen;
}

void FileDialog::draw() {
    if (!begin_dialog(title_, 42)) return;
    std::optional<std::string> chosen;
    for (const std::optional<std::string>& answer : {draw_path_field(), draw_entries(), draw_buttons()}) {
        if (answer) chosen = answer;
    }
    if (dismiss_button("Cancel") || chosen) {
        ImGui::CloseCurrentPopup();
        const auto use = std::exchange(use_, {});
        if (chosen) use(*chosen);
    }
    ImGui::EndPopup();
}

} // namespace raydepth::app
