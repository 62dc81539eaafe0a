#include "core/phantom/anatomy.hpp"

#include <glm/geometric.hpp>
#include <glm/gtx/spline.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace raydepth::phantom {
namespace {

constexpr float fat_hu = -100, muscle_hu = 48, lung_hu = -850, blood_hu = 160;
constexpr Tissue skin_and_fat{.hu = fat_hu, .shell_hu = 60, .shell_mm = 2};
constexpr Tissue muscle{muscle_hu};
constexpr Tissue cortex{1050};
constexpr Tissue marrow{260};
constexpr Tissue vertebra{.hu = 290, .shell_hu = 900, .shell_mm = 1.8F};
constexpr float cortex_mm = 1.9F;
constexpr std::array sides{-1.0F, 1.0F};
constexpr float first_vertebra_z = 143, vertebra_pitch_mm = 24;

/// A smooth function of z, from values at even steps between z = -180 and 180.
template <std::size_t N>
float profile(const std::array<float, N>& values, float z) {
    const float at = std::clamp((z + 180) / 360, 0.0F, 1.0F) * (N - 1);
    const auto value = [&](int offset) {
        return glm::vec1(values[std::clamp<int>(static_cast<int>(at) + offset, 0, N - 1)]);
    };
    return glm::catmullRom(value(-1), value(0), value(1), value(2), at - std::floor(at)).x;
}

Oval body_outline(float z) {
    constexpr float back_y = 116;
    const float depth = profile(std::to_array<float>({104, 106, 110, 114, 116, 115, 111, 103, 91, 76, 60, 52}), z);
    const float width = profile(std::to_array<float>({152, 153, 157, 162, 166, 170, 176, 186, 191, 184, 112, 58}), z);
    const float lift = profile(std::to_array<float>({3, 1, 0, 0, 0, 0, 0, 0, 2, 7, 18, 30}), z);
    return {.centre = {0, back_y - lift - depth}, .radii = {width, depth}, .squareness = 0.45F};
}

/// The curve that the ribs follow.
Oval rib_cage(float z) {
    const float width = profile(std::to_array<float>({126, 131, 136, 138, 137, 134, 129, 121, 106, 80, 42, 20}), z);
    const float front = profile(std::to_array<float>({-72, -77, -84, -90, -92, -89, -80, -66, -46, -18, 12, 30}), z);
    const float back = profile(std::to_array<float>({88, 92, 95, 96, 96, 96, 95, 92, 86, 76, 62, 52}), z);
    return {.centre = {0, (front + back) / 2}, .radii = {width, (back - front) / 2}, .squareness = 0.3F};
}

Oval grown(Oval oval, float mm) {
    oval.radii += mm;
    return oval;
}

glm::vec3 spine_at(float z) {
    return {0, profile(std::to_array<float>({40, 46, 52, 57, 60, 61, 60, 57, 52, 45, 37, 31}), z), z};
}

/// The point of the rib cage at height z, `turn` half-turns from the spine (0) to the breastbone (1).
glm::vec3 on_rib_cage(float side, float turn, float z) {
    const Oval cage = rib_cage(z);
    const float s = std::sin(turn * std::numbers::pi_v<float>), c = std::cos(turn * std::numbers::pi_v<float>);
    const float radius = std::pow(1 - 2 * cage.squareness * s * s * c * c, -0.25F);
    return {side * radius * s * cage.radii.x, cage.centre.y + radius * c * cage.radii.y, z};
}

/// Adds a smooth tube through `points`, each (x, y, z, radius).
void add_tube(std::vector<Rod>& rods, const std::vector<glm::vec4>& points, float side = 1, float z_stretch = 1) {
    constexpr int pieces = 4;
    const auto point = [&](int index) {
        return points[std::clamp(index, 0, static_cast<int>(points.size()) - 1)] * glm::vec4(side, 1, 1, 1);
    };
    const auto at = [&](int step) {
        const int span = step / pieces;
        return glm::catmullRom(point(span - 1), point(span), point(span + 1), point(span + 2),
                               static_cast<float>(step % pieces) / pieces);
    };
    for (int step = 0; step < pieces * (static_cast<int>(points.size()) - 1); ++step) {
        const glm::vec4 from = at(step), to = at(step + 1);
        rods.push_back({from, to, from.w, to.w, z_stretch});
    }
}

void add_rib(std::vector<Rod>& bones, std::vector<Rod>& cartilage, int number, float side) {
    constexpr std::array<float, 12> reach{0.78F, 0.83F, 0.84F, 0.83F, 0.82F, 0.8F,
                                          0.77F, 0.73F, 0.68F, 0.62F, 0.5F,  0.33F};
    const auto rank = static_cast<float>(number);
    const float root_z = first_vertebra_z + 4 - vertebra_pitch_mm * rank;
    const float fall_mm = std::min(42 + 9 * rank, 88.0F);
    const float radius = std::min(3.6F + 0.25F * rank, 4.4F);

    std::vector<glm::vec4> path{{spine_at(root_z) + glm::vec3(side * 17, 9, 0), radius}};
    const float first_turn = std::asin(std::min(42 / rib_cage(root_z).radii.x, 0.75F)) / std::numbers::pi_v<float>;
    for (int step = 0; step <= 7; ++step) {
        const float turn = std::lerp(first_turn, reach[number], static_cast<float>(step) / 7);
        path.emplace_back(on_rib_cage(side, turn, root_z + 2 - fall_mm * (turn - first_turn) * (0.6F + 0.8F * turn)),
                          radius);
    }
    add_tube(bones, path, 1, 1.55F);

    if (number < 9) {
        const glm::vec4 tip = path.back();
        const float joint_z = std::max(104 - 25 * rank, -52.0F);
        const glm::vec3 bend = on_rib_cage(side, (reach[number] + 1) / 2 - 0.01F, std::lerp(tip.z, joint_z, 0.25F));
        add_tube(cartilage, {tip, {bend, radius}, {on_rib_cage(side, 0.97F, joint_z), radius}}, 1, 1.4F);
    }
}

void add_shoulder(std::vector<Rod>& bones, float side) {
    add_tube(bones, {{16, -34, 112, 9}, {48, -32, 119, 6}, {88, -4, 130, 5.5F}, {124, 18, 135, 6}, {150, 26, 133, 6}},
             side);
    add_tube(bones, {{160, 36, 104, 21}, {163, 37, 84, 14}, {164, 38, 62, 10}}, side);
    // The shoulder blade's spine, and its thick outer border.
    add_tube(bones, {{70, 102, 86, 3}, {108, 92, 103, 5}, {140, 66, 122, 5.5F}, {152, 42, 131, 5}}, side);
    add_tube(bones, {{138, 48, 100, 9}, {132, 66, 66, 5}, {116, 88, 20, 4}, {98, 98, -14, 4}}, side);
}

void add_vertebra_arch(std::vector<Rod>& bones, float z) {
    const float y = spine_at(z).y;
    for (const float side : sides) {
        add_tube(bones, {{10, y + 10, z + 3, 3.5F}, {11, y + 22, z + 2, 3.8F}, {1, y + 31, z - 3, 4}}, side, 1.6F);
        add_tube(bones, {{11, y + 22, z + 3, 4}, {30, y + 31, z + 6, 4.2F}}, side);
    }
    add_tube(bones, {{0, y + 31, z - 3, 3.6F}, {0, y + 45, z - 17, 3.6F}}, 1, 1.6F);
}

/// Grows a tree of vessels, each forking into two that are thinner and shorter.
void add_vessel_tree(std::vector<Rod>& rods, glm::vec3 root, glm::vec3 heading, float length_mm, std::mt19937& random) {
    const auto uniform = [&] { return static_cast<float>(random()) / 0x1p31F - 1; };
    std::vector<Rod> growing{{root, root + length_mm * glm::normalize(heading), 5.2F, 4.2F}};
    while (!growing.empty()) {
        const Rod vessel = growing.back();
        growing.pop_back();
        rods.push_back(vessel);
        if (vessel.to_radius < 0.55F) continue;
        const glm::vec3 along = vessel.to - vessel.from;
        const glm::vec3 fork = glm::normalize(glm::cross(along, glm::vec3{uniform(), uniform(), uniform()}));
        const float lean = 0.22F * uniform();
        for (const float side : sides) {
            const glm::vec3 onward = glm::normalize(glm::normalize(along) + (0.5F * side + lean) * fork);
            const float radius = vessel.to_radius * (0.85F - 0.4F * side * lean);
            const float length = glm::length(along) * (0.76F + 0.1F * uniform());
            growing.push_back({vessel.to, vessel.to + length * onward, radius, 0.87F * radius});
        }
    }
}

void paint_couch(SlicePainter& painter) {
    // A carbon shell around foam.
    painter.paint(Oval{{0, 132}, {192, 15}, 1}, {.hu = -940, .shell_hu = 150, .shell_mm = 1.5F});
}

void paint_chest_wall(SlicePainter& painter) {
    const float z = painter.z_mm();
    const Oval body = body_outline(z);
    painter.paint(body, skin_and_fat);
    painter.paint(grown(body, -11), muscle);

    const Oval pleura = grown(rib_cage(z), -5.5F);
    const float lung_share = std::clamp((136 - z) / 30, 0.0F, 1.0F);
    if (lung_share == 0) return;
    // The lungs are the whole cavity at first. The organs in the middle and below then take their share.
    const float apex = std::sqrt(lung_share * (2 - lung_share));
    for (const float side : sides) {
        const glm::vec2 radii(0.5F * pleura.radii.x - 4, 0.9F * pleura.radii.y);
        painter.paint(Oval{{side * (0.5F * pleura.radii.x + 1), pleura.centre.y}, apex * radii, 0.25F, side * -7},
                      {lung_hu});
    }
}

void paint_organs(SlicePainter& painter) {
    const float z = painter.z_mm();
    const auto filling = [](float hu) { return Tissue{.hu = hu, .over_from = lung_hu - 20, .over_to = -130}; };
    const Oval cavity = grown(rib_cage(z), -5.5F);
    painter.paint(Oval{{0, cavity.centre.y + 8},
                       {profile(std::to_array<float>({30, 24, 20, 20, 22, 20, 18}), z), cavity.radii.y - 12},
                       0.6F},
                  filling(-40));
    painter.paint(Oval{spine_at(z), {25, 30}}, filling(20));
    // The two domes of the diaphragm, over the liver and over the stomach and spleen.
    painter.paint(Ellipsoid{{-58, 6, -185}, {86, 98, 118}}, filling(62));
    painter.paint(Ellipsoid{{62, 8, -198}, {82, 96, 112}}, filling(30));
    painter.paint(Ellipsoid{{62, -22, -118}, {27, 22, 17}, 20}, {.hu = -990, .shell_hu = 40, .shell_mm = 3});

    painter.paint(Ellipsoid{{24, -32, -44}, {68, 47, 52}, -32}, {.hu = 70, .shell_hu = -70, .shell_mm = 3});
    painter.paint(Ellipsoid{{-20, -18, -32}, {30, 32, 46}}, {.hu = 140, .shell_hu = 60, .shell_mm = 3});
    painter.paint(Ellipsoid{{44, -32, -52}, {33, 17, 25}, -38}, {blood_hu});
    painter.paint(Ellipsoid{{4, -52, -50}, {30, 15, 28}, -25}, {140});
    painter.paint(Ellipsoid{{8, 8, -14}, {31, 19, 24}}, {blood_hu});

    // A lobulated tumour in the right upper lobe.
    painter.paint(Ellipsoid{{-76, 14, 54}, {16, 14, 15}}, {38});
    painter.paint(Ellipsoid{{-67, 20, 46}, {10, 10, 9}}, {38});
    painter.paint(Ellipsoid{{-84, 8, 62}, {9, 8, 9}}, {38});
}

void paint_spine(SlicePainter& painter) {
    const float z = painter.z_mm();
    const float phase = std::abs(std::remainder(z - first_vertebra_z, vertebra_pitch_mm));
    const float waist = 1 + 0.0013F * phase * phase;
    const Oval body{spine_at(z), waist * glm::vec2(16.5F - 0.022F * z, 12.5F - 0.016F * z), 0.2F};
    // Marrow, then a dense end plate, then the disc.
    Tissue tissue = vertebra;
    tissue.hu = std::lerp(vertebra.hu, 820.0F, std::clamp((phase - 7.2F) / 1.2F, 0.0F, 1.0F));
    const float disc = std::clamp((phase - 9.2F) / 1.2F, 0.0F, 1.0F);
    tissue.hu = std::lerp(tissue.hu, 80.0F, disc);
    tissue.shell_hu = std::lerp(tissue.shell_hu, 90.0F, disc);
    painter.paint(body, tissue);
}

void paint_flat_bones(SlicePainter& painter) {
    const auto at_front = [](float z) { return on_rib_cage(1, 1, z); };
    const float z = painter.z_mm();
    if (z > -70 && z < 112) {
        const float half_width =
            profile(std::to_array<float>({0, 0, 0, 0, 0, 5, 15, 15, 14, 13, 14, 24, 22, 0, 0, 0}), z);
        painter.paint(Oval{at_front(z), {half_width, 5.5F}, 0.5F}, vertebra);
    }
    if (z > -16 && z < 112) {
        const float half_width = 36 * std::min((z + 16) / 100, std::sqrt((112 - z) / 16));
        for (const float side : sides) {
            painter.paint(Oval{{side * (98 + 0.05F * z), 98 - 0.14F * (z + 16)}, {half_width, 2}, 0.5F, side * -33},
                          {720});
        }
    }
}

} // namespace

Anatomy::Anatomy() {
    std::mt19937 random(7);
    for (const float side : sides) {
        for (const glm::vec3 heading :
             {glm::vec3(0.5, 0, 1), {1, -0.8, 0.4}, {1, 0.7, 0.4}, {1, -0.5, -0.5}, {0.7, 0.2, -1}, {0.6, 0.9, -0.9}}) {
            add_vessel_tree(lung_vessels_, {side * 34, 12, 12 + 12 * heading.z}, heading * glm::vec3(side, 1, 1), 31,
                            random);
        }
        add_tube(great_vessels_, {{10, -8, 24, 11}, {24, 6, 24, 9}, {40, 13, 12, 7}}, side);
        add_tube(great_vessels_, {{8, -6, 76, 5}, {18, -6, 112, 4}, {24, 8, 180, 3.5F}}, side);
        add_tube(airways_, {{0, 14, 42, 7}, {20, 17, 20, 6}, {38, 22, 2, 4.5F}, {52, 32, -30, 2}}, side);
        for (int rib = 0; rib < 12; ++rib) add_rib(bones_, cartilage_, rib, side);
        add_shoulder(bones_, side);
    }
    add_tube(great_vessels_, {{4, -26, -14, 15},
                              {-8, -26, 26, 16},
                              {0, -16, 64, 14},
                              {18, 14, 72, 13},
                              {26, 38, 46, 12.5F},
                              {23, 38, -30, 12},
                              {14, 28, -110, 11},
                              {7, 16, -190, 10}});
    add_tube(great_vessels_, {{16, -50, -20, 14}, {22, -30, 14, 14}, {10, -8, 24, 12}});
    add_tube(great_vessels_, {{-26, -12, -6, 10}, {-26, -10, 50, 9}, {-22, -14, 98, 7}});
    add_tube(airways_, {{0, 2, 190, 8}, {0, 2, 120, 8.5F}, {-2, 10, 70, 8.5F}, {0, 14, 42, 8}});
    for (int level = -1; level < 15; ++level) {
        add_vertebra_arch(bones_, first_vertebra_z - vertebra_pitch_mm * static_cast<float>(level));
    }
}

void Anatomy::paint(SlicePainter& painter) const {
    paint_couch(painter);
    paint_chest_wall(painter);
    // Vessels that grow out of the lung must show neither in muscle nor in the air around the patient.
    for (const Rod& rod : lung_vessels_) painter.paint(rod, {.hu = 60, .over_from = lung_hu - 20, .over_to = -220});
    paint_organs(painter);
    for (const Rod& rod : great_vessels_) painter.paint(rod, {blood_hu});
    for (const Rod& rod : airways_) painter.paint(rod, {-990});
    for (const Rod& rod : cartilage_) painter.paint(rod, {140});

    // All cortex first, or it would cut through the marrow where two rods meet.
    for (const Rod& rod : bones_) painter.paint(rod, cortex);
    for (Rod rod : bones_) {
        rod.from_radius -= cortex_mm;
        rod.to_radius -= cortex_mm;
        painter.paint(rod, marrow);
    }
    paint_spine(painter);
    paint_flat_bones(painter);
}

} // namespace raydepth::phantom
