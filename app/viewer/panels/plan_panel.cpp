#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "engine/provenance.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

using Choose = std::function<void(StudyRequest&, const std::string&)>;

/// Gives what it is called with to `choose`, and loads the outcome.
auto reviser(State& state, const Choose& choose) {
    return [&state, choose](const std::string& chosen) {
        choose(state.settings.study, chosen);
        state.revise();
    };
}

/// A line of an open list that closes it.
bool list_choice(int id, std::string_view text, const std::string& problem = {}) {
    ImGui::BeginDisabled(!problem.empty());
    const bool is_clicked = text_choice(id, text);
    ImGui::EndDisabled();
    if (!problem.empty()) tooltip("It cannot be used: " + problem + ".");
    if (is_clicked) ImGui::CloseCurrentPopup();
    return is_clicked;
}

void draw_arc(State& state, const std::vector<Pose>& poses) {
    row("Along the arc");
    const auto distance = [&](const Pose& pose) {
        return std::abs(std::remainder(pose.angles.gantry_deg - state.shot.angles.gantry_deg, 360));
    };
    int index = static_cast<int>(std::ranges::min_element(poses, {}, distance) - poses.begin());
    if (!ImGui::SliderInt("##arc", &index, 0, static_cast<int>(poses.size()) - 1, "", ImGuiSliderFlags_AlwaysClamp))
        return;
    state.shot.angles = poses[index].angles;
    state.shot.isocenter_mm = poses[index].isocenter_mm;
}

void draw_beams(State& state, FileDialog& files) {
    const std::vector<Beam>& beams = state.study->records().beams;
    const std::optional<Beam>& chosen = state.study->beam();
    row("Beam", "Pick one to see from its source. Reset returns to it.");
    const char* unchosen = beams.empty() ? "no plan found" : "none";
    if (ImGui::BeginCombo("##beam", chosen ? chosen->label().c_str() : unchosen)) {
        const auto pick = reviser(state, [](StudyRequest& study, const std::string& id) { study.beam = id; });
        for (int index = 0; index < std::ssize(beams); ++index) {
            if (!list_choice(index, fmt::format("{}, {}", beams[index].id, beams[index].summary()),
                             beams[index].problem))
                continue;
            state.wants_beam_view = true;
            pick(beams[index].id);
        }
        if (list_choice(-1, "From a plan file...")) {
            files.ask("Open an RT Plan", reviser(state, [&state](StudyRequest& study, const std::string& path) {
                          state.wants_beam_view = true;
                          study.plan = path;
                          study.beam.clear();
                      }));
        }
        ImGui::EndCombo();
    }
    if (chosen && chosen->poses.size() > 1) draw_arc(state, chosen->poses);
}

/// Choosing "none" gives an empty id.
void choose_structure(State& state, FileDialog& files, const char* id, const std::string& shown, const Choose& choose) {
    if (!ImGui::BeginCombo(id, shown.c_str(), ImGuiComboFlags_HeightLarge)) return;
    const std::vector<Structure>& structures = state.study->records().structures;
    if (list_choice(-1, "none")) reviser(state, choose)("");
    for (int index = 0; index < std::ssize(structures); ++index) {
        if (list_choice(index, structures[index].label(), structures[index].problem))
            reviser(state, choose)(structures[index].id);
    }
    if (list_choice(-2, "From a mask file...")) files.ask("Open a NIfTI or NRRD mask", reviser(state, choose));
    ImGui::EndCombo();
}

void draw_target(State& state, FileDialog& files) {
    const std::optional<Structure>& target = state.study->target();
    row("Target", "Its depths are shown here and in the angle map.");
    choose_structure(state, files, "##target", target ? recorded_name(target->id) : "none",
                     [](StudyRequest& study, const std::string& id) {
                         study.target = id;
                         if (id.empty()) study.depth_to = DepthTo::end;
                     });
    if (!target) return;
    row("Rays end at", "The target's near or far surface, or their usual end.");
    if (choose("##to", state.settings.study.depth_to)) state.revise();
    if (const std::optional<TargetDepth>& depth = state.findings.target()) {
        ImGui::BeginDisabled(!state.findings.has_figures());
        if (depth->why_masked.empty()) {
            draw_stats(depth->stats);
        } else {
            paragraph("From here its depth is " + describe(*depth) + ".", theme::bad);
        }
        ImGui::EndDisabled();
    }
}

void draw_densities(State& state, FileDialog& files) {
    StudyRequest& request = state.settings.study;
    ImGui::SeparatorText("Densities");
    row("Body", "Everything outside it is ignored.");
    choose_structure(state, files, "##body", request.body.empty() ? "none" : recorded_name(request.body),
                     [](StudyRequest& study, const std::string& id) { study.body = id; });
    row("Override", "Give a structure one density. Where overrides overlap, the later one counts.");
    choose_structure(state, files, "##override", "add...", [](StudyRequest& study, const std::string& id) {
        if (!id.empty()) study.overrides.push_back({id});
    });
    for (int index = 0; index < std::ssize(request.overrides); ++index) {
        DensityRequest& change = request.overrides[index];
        ImGui::PushID(index);
        const bool is_removed = ImGui::Button("×");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(lines(4));
        // Each change remakes the volume, so it waits for Enter.
        if (float density = change.density;
            ImGui::InputFloat("##density", &density, 0, 0, "%.3f"), ImGui::IsItemDeactivatedAfterEdit()) {
            change.density = std::clamp(std::isfinite(density) ? density : 1, 0.0F, static_cast<float>(max_density));
            state.revise();
        }
        ImGui::SameLine();
        paragraph(recorded_name(change.structure));
        ImGui::PopID();
        if (!is_removed) continue;
        request.overrides.erase(request.overrides.begin() + index);
        state.revise();
    }
    if (bool heeds = !request.ignores_scan_edge; ImGui::Checkbox("The patient goes on past the scan", &heeds)) {
        request.ignores_scan_edge = !heeds;
        state.revise();
    }
    tooltip("Rays that enter through a cut face are marked, and masked in figures. Turn it off for an object that ends "
            "there.");
}

void draw_outline_list(State& state, FileDialog& files) {
    ImGui::SeparatorText("Outlines");
    for (const Structure& structure : state.study->records().structures) {
        ImGui::PushID(&structure);
        ImGui::PushStyleColor(ImGuiCol_CheckMark, glm::vec4(structure.colour, 1));
        ImGui::BeginDisabled(!structure.problem.empty());
        if (bool is_shown = state.is_outlined(structure);
            ImGui::Checkbox("##shown", &is_shown) && state.toggled_structures.erase(structure.id) == 0)
            state.toggled_structures.insert(structure.id);
        ImGui::SameLine();
        // A mask's name may be the patient's, and so stays out of screenshots.
        paragraph(recorded_name(structure.id));
        ImGui::EndDisabled();
        if (structure.is_from_mask) tooltip(structure.name);
        if (!structure.problem.empty()) tooltip("It cannot be used: " + structure.problem + ".");
        ImGui::PopStyleColor();
        ImGui::PopID();
    }
    if (!ImGui::Button("Open a structure set...", {-1, 0})) return;
    files.ask("Open an RT Structure Set", reviser(state, [](StudyRequest& study, const std::string& path) {
                  study.structure_set = path;
                  study.target = study.body = "";
                  study.overrides.clear();
                  study.depth_to = DepthTo::end;
              }));
}

} // namespace

void draw_stats(const DepthStats& stats) {
    fact("Min, max", fmt::format("{:.1f} to {:.1f} mm", stats.min_mm, stats.max_mm));
    fact("Mean", fmt::format("{:.1f} mm, spread {:.1f}", stats.mean_mm(), stats.spread_mm()),
         "The spread is the standard deviation.");
}

void draw_plan_panel(State& state, FileDialog& files) {
    draw_beams(state, files);
    draw_target(state, files);
    for (const std::string& note : state.study->notes()) paragraph("Note: " + note + ".", theme::caution);
    draw_densities(state, files);
    draw_outline_list(state, files);
}

} // namespace raydepth::app
