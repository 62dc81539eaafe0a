#include "engine/records.hpp"

#include "io/dicom/rt_files.hpp"
#include "io/mask_file.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <map>

namespace raydepth {
namespace {

using io::dicom::RtKind;

/// Adds ":1", ":2", ... to ids that several items share.
template <class Item>
void tell_apart(std::vector<Item>& items) {
    std::map<std::string, int> totals, seen;
    for (const Item& item : items) ++totals[item.id];
    for (Item& item : items) {
        if (totals[item.id] > 1) item.id += fmt::format(":{}", ++seen[item.id]);
    }
}

std::string asked_for_as(const Beam& beam) {
    return std::to_string(beam.number);
}

std::string asked_for_as(const Structure& structure) {
    return structure.name;
}

/// Those with that id; failing that, that name or number; failing that, that name in any case.
template <class Item>
std::vector<Item> matching(const std::vector<Item>& items, const std::string& wanted) {
    const auto plain = [](std::string_view text) { return io::lower_case(io::trimmed(text)); };
    std::vector<Item> found;
    const auto try_with = [&](auto matches) {
        if (found.empty()) std::ranges::copy_if(items, std::back_inserter(found), matches);
    };
    try_with([&](const Item& item) { return item.id == wanted; });
    try_with([&](const Item& item) { return item.name == wanted || asked_for_as(item) == wanted; });
    try_with([&](const Item& item) { return plain(item.name) == plain(wanted); });
    return found;
}

std::string listed(const std::vector<Beam>& beams) {
    std::string lines;
    for (const Beam& beam : beams) lines += fmt::format("\n  --beam {:<6} {}", beam.id, beam.summary());
    return lines;
}

std::string listed(const std::vector<Structure>& structures) {
    std::string lines;
    for (const Structure& structure : structures) lines += "\n  " + io::shell_quoted(structure.id);
    return lines;
}

std::string listed(const std::vector<std::string>& notes) {
    std::string lines;
    for (const std::string& note : notes) lines += "\n" + note;
    return lines;
}

} // namespace

Records Records::read(const io::Input& input, const Volume& volume, const std::string& plan,
                      const std::string& structure_set) {
    const auto named_or_found = [&](const std::string& path, RtKind kind) {
        if (!path.empty()) return io::dicom::read_rt_file(path, kind, volume);
        return volume.format == "DICOM" ? io::dicom::find_rt_files(input.location, kind, volume)
                                        : io::dicom::RtContent{};
    };
    io::dicom::RtContent plans = named_or_found(plan, RtKind::plan),
                         sets = named_or_found(structure_set, RtKind::structure_set);
    Records records{std::move(plans.beams), std::move(sets.structures), std::move(plans.notes)};
    std::ranges::move(sets.notes, std::back_inserter(records.notes));
    for (Beam& beam : records.beams) {
        // Beams are often named by figures, and not always by their own.
        const auto takes_its_number = [&](const Beam& other) {
            return other.name == asked_for_as(beam) && other.number != beam.number;
        };
        beam.id = (std::ranges::any_of(records.beams, takes_its_number) ? "no." : "") + asked_for_as(beam);
    }
    for (Structure& structure : records.structures) structure.id = structure.name;
    tell_apart(records.beams);
    tell_apart(records.structures);
    return records;
}

Beam Records::beam(const std::string& wanted, bool any_will_do) const {
    if (beams.empty()) throw Error("no plan for this CT lies beside it; name one with --plan{}", listed(notes));
    std::vector<Beam> found = wanted.empty() ? beams : matching(beams, wanted);
    if (found.empty()) throw Error("there is no beam '{}'; choose one:{}", wanted, listed(beams));
    if (wanted.empty() && std::ranges::any_of(found, &Beam::treats)) std::erase_if(found, std::not_fn(&Beam::treats));

    const Beam& first = found.front();
    const auto stands_alike = [&](const Beam& other) {
        return other.poses == first.poses && other.sad_mm == first.sad_mm && other.position == first.position &&
               other.is_ion == first.is_ion && other.problem == first.problem;
    };
    if (!(wanted.empty() && any_will_do) && !std::ranges::all_of(found, stands_alike))
        throw Error("{} beams could be meant; choose one:{}", found.size(), listed(found));
    if (!first.problem.empty()) throw Error("beam {} cannot be used: {}", first.label(), first.problem);
    return first;
}

Structure Records::structure(const std::string& wanted, const Grid& grid, Progress& progress) {
    const std::vector<Structure> found = matching(structures, wanted);
    if (found.empty() && io::names_mask_file(wanted))
        return structures.emplace_back(io::read_mask(wanted, grid, progress));
    if (structures.empty()) {
        throw Error(
            "there is no structure '{}': no structure set for this CT lies beside it. Name one with --structures, "
            "or give a NIfTI or NRRD mask{}",
            wanted, listed(notes));
    }
    if (found.empty()) throw Error("there is no structure '{}'; choose one:{}", wanted, listed(structures));
    if (found.size() > 1)
        throw Error("{} structures are called '{}'; name their set with --structures, or choose one:{}", found.size(),
                    wanted, listed(found));
    if (!found.front().problem.empty()) throw Error("structure '{}' cannot be used: {}", wanted, found.front().problem);
    return found.front();
}

} // namespace raydepth
