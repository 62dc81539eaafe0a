#include "io/dicom/stacks.hpp"

#include "io/dicom/pixels.hpp"
#include "io/text.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace raydepth::io::dicom {
namespace {

constexpr double same_place_mm = 0.005;

bool is_parallel(const Slice& a, const Slice& b) {
    constexpr double same_direction = 2e-4;
    return glm::distance(a.along_row, b.along_row) < same_direction &&
           glm::distance(a.down_column, b.down_column) < same_direction;
}

bool can_stack(const Slice& a, const Slice& b) {
    return is_parallel(a, b) && a.format.size == b.format.size && a.why_not_hu == b.why_not_hu &&
           a.has_rescale == b.has_rescale && glm::distance(a.spacing_mm, b.spacing_mm) < 1e-4 * a.spacing_mm.x;
}

bool has_repeated_positions(const Stack& stack) {
    const auto coincide = [](const Slice& a, const Slice& b) { return height_mm(b, a) <= same_place_mm; };
    return std::ranges::adjacent_find(stack, coincide) != stack.end();
}

struct Copy {
    const Slice* slice;
    std::size_t fingerprint;
};

/// The slices at one position, in the order of their phases.
using Place = std::vector<Copy>;

Place without_repeats(const Place& place, bool by_uid_too) {
    Place kept;
    for (const Copy& copy : place) {
        const auto is_same = [&](const Copy& other) {
            return other.fingerprint == copy.fingerprint &&
                   (!by_uid_too ||
                    (other.slice->instance_uid == copy.slice->instance_uid && other.slice->frame == copy.slice->frame &&
                     other.slice->phase_keys == copy.slice->phase_keys));
        };
        if (std::ranges::none_of(kept, is_same)) kept.push_back(copy);
    }
    return kept;
}

std::vector<Place> places_of(const Files& files, const Stack& stack, Progress& progress) {
    const std::vector<std::size_t> hashes = fingerprints(files, stack, progress);
    std::vector<Place> places;
    for (std::size_t index = 0; index < stack.size(); ++index) {
        if (index == 0 || height_mm(stack[index], stack[index - 1]) > same_place_mm) places.emplace_back();
        places.back().push_back({&stack[index], hashes[index]});
    }
    for (Place& place : places) {
        std::ranges::stable_sort(place, {},
                                 [](const Copy& copy) { return std::pair(copy.slice->phase_keys, copy.slice->frame); });
        place = without_repeats(place, true);
    }
    return places;
}

} // namespace

double height_mm(const Slice& slice, const Slice& first) {
    return glm::dot(slice.position_mm - first.position_mm,
                    glm::normalize(glm::cross(first.along_row, first.down_column)));
}

std::vector<Stack> sort_into_stacks(std::vector<Slice> slices) {
    std::map<std::string, std::vector<Stack>> series;
    for (Slice& slice : slices) {
        std::vector<Stack>& stacks = series[slice.series_uid];
        auto home = std::ranges::find_if(stacks, [&](const Stack& stack) { return can_stack(stack.front(), slice); });
        if (home == stacks.end()) home = stacks.emplace(home);
        home->push_back(std::move(slice));
    }

    std::vector<Stack> all;
    for (auto& [uid, stacks] : series) {
        for (Stack& stack : stacks) {
            const Slice first = stack.front();
            std::ranges::stable_sort(stack, {}, [&](const Slice& slice) { return height_mm(slice, first); });
            all.push_back(std::move(stack));
        }
    }
    std::ranges::stable_sort(all, {}, [](const Stack& stack) { return parse_number(stack.front().series_number); });
    return all;
}

bool is_stray(const Stack& stack, std::span<const Stack> all) {
    return stack.size() == 1 && std::ranges::any_of(all, [&](const Stack& other) {
               return other.size() > 1 && other.front().series_uid == stack.front().series_uid;
           });
}

void refuse_misfits(const Stack& stack, std::span<const Stack> all) {
    const Slice& first = stack.front();
    for (const Stack& other : all) {
        const Slice& lone = other.front();
        const bool lies_alike =
            glm::dot(lone.along_row, first.along_row) > 0.99 && glm::dot(lone.down_column, first.down_column) > 0.99;
        if (stack.size() > 1 && other.size() == 1 && lone.series_uid == first.series_uid && lies_alike) {
            throw damaged_slice(
                lone.name(),
                fmt::format(
                    "its size, spacing, direction or units differ from those of the rest of its series, such as {}",
                    first.name()));
        }
    }
}

std::vector<Stack> separate_phases(const Files& files, const Stack& stack, Progress& progress) {
    if (!has_repeated_positions(stack)) return {stack};
    std::vector<Place> places = places_of(files, stack, progress);
    const auto distinct = [](const Place& place) { return without_repeats(place, false).size(); };
    const Place fullest = without_repeats(*std::ranges::max_element(places, {}, distinct), false);

    std::vector<Stack> phases(fullest.size());
    for (Place& place : places) {
        // Two phases may look alike where nothing moves, so likeness alone drops a slice only where there are too many.
        if (place.size() > phases.size()) place = without_repeats(place, false);
        if (place.size() != phases.size()) {
            throw Error("{} different slices lie where {} does (such as {}), but {} where {} does: a phase is "
                        "incomplete, or two scans overlap. "
                        "Move the files that do not belong out of the folder",
                        phases.size(), fullest[0].slice->name(), fullest[1].slice->name(), place.size(),
                        place[0].slice->name());
        }
        for (std::size_t phase = 0; phase < phases.size(); ++phase) {
            const Slice& slice = *place[phase].slice;
            if (phase > 0 && slice.phase_keys == phases[phase - 1].back().phase_keys &&
                slice.file != phases[phase - 1].back().file) {
                throw Error("{} and {} lie at the same place and differ, and no tag says which phase each is. Put each "
                            "phase in a folder of its own",
                            phases[phase - 1].back().name(), slice.name());
            }
            phases[phase].push_back(slice);
        }
    }
    return phases;
}

} // namespace raydepth::io::dicom
