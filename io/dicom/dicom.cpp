#include "io/dicom/dicom.hpp"

#include "io/dicom/pixels.hpp"
#include "io/dicom/placement.hpp"
#include "io/dicom/stacks.hpp"
#include "io/text.hpp"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <set>

namespace raydepth::io::dicom {
namespace {

/// A volume that could be opened, or a stack that should have been one.
struct Candidate {
    Stack stack;
    std::string id;
    std::string problem;
};

std::vector<Header> read_headers(const Files& files, Progress& progress) {
    std::vector<Header> headers(files.all().size());
    progress.begin("Reading headers", headers.size());
    tbb::parallel_for(std::size_t{0}, headers.size(), [&](std::size_t index) {
        headers[index] = read_header(files, files.all()[index]);
        progress.advance();
    });
    return headers;
}

/// Throws for a damaged file that belongs to `stack`, or lies beside it and may. With no stack, any will do.
void refuse_damage(const Files& files, const std::vector<Header>& headers, const Stack& stack) {
    for (std::size_t index = 0; index < headers.size(); ++index) {
        const Header& header = headers[index];
        const std::filesystem::path& name = files.all()[index].name;
        const auto is_beside = [&](const Slice& slice) { return slice.file->name.parent_path() == name.parent_path(); };
        const auto is_named_alike = [&](const Slice& slice) {
            // Names such as I10 and 1.2.840.7 have no extension to go by.
            const auto pattern = [](const std::filesystem::path& path) {
                std::string letters = path.string();
                std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
                return letters;
            };
            return pattern(slice.file->name) == pattern(name);
        };
        if (!header.damage.empty() &&
            (stack.empty() || (header.series_uid.empty() ? std::ranges::any_of(stack, is_beside)
                                                         : header.series_uid == stack.front().series_uid))) {
            throw damaged_slice(name.string(), header.damage);
        }
        if (header.is_blank && std::ranges::any_of(stack, is_named_alike))
            throw damaged_slice(name.string(), "it is empty or cut short");
    }
}

Error nothing_found(const std::vector<Header>& headers) {
    std::set<std::string> others;
    for (const Header& header : headers) others.insert(header.other);
    others.erase("");
    if (others.empty())
        return Error("it holds no DICOM files. To open a NIfTI, NRRD or MetaImage file, name the file itself");
    return Error("it holds no CT slices, only {}. Radiological depth needs a CT", fmt::join(others, ", "));
}

/// Whether `wanted`, which may end in ":N", names the series of `slice`.
bool names_series(std::string_view wanted, const Slice& slice) {
    const std::string_view series = wanted.substr(0, wanted.find(':'));
    return series == slice.series_uid ||
           (parse_number(series) && parse_number(series) == parse_number(slice.series_number));
}

/// Each is known by its series number, followed by ":1", ":2", ... where several share it.
std::vector<Candidate> candidates_among(const Files& files, const std::vector<Stack>& stacks, const std::string& wanted,
                                        Progress& progress) {
    std::vector<Candidate> candidates;
    for (const Stack& stack : stacks) {
        if (is_stray(stack, stacks) || (!wanted.empty() && !names_series(wanted, stack.front()))) continue;
        try {
            for (Stack& phase : separate_phases(files, stack, progress)) candidates.push_back({std::move(phase)});
        } catch (const Error& error) {
            // It stands in the way only of someone who chooses it.
            candidates.push_back({.stack = stack, .problem = error.what()});
        }
    }
    std::map<std::string, int> totals, seen;
    for (Candidate& candidate : candidates) {
        const Slice& first = candidate.stack.front();
        const bool by_uid =
            !parse_number(first.series_number) || wanted.substr(0, wanted.find(':')) == first.series_uid;
        candidate.id = by_uid ? first.series_uid : first.series_number;
        ++totals[candidate.id];
    }
    for (Candidate& candidate : candidates) {
        if (totals[candidate.id] > 1) candidate.id += fmt::format(":{}", ++seen[candidate.id]);
    }
    return candidates;
}

std::vector<SeriesSummary> summaries(const std::vector<Candidate>& candidates) {
    std::vector<SeriesSummary> list;
    for (const Candidate& candidate : candidates) {
        const Slice& first = candidate.stack.front();
        list.push_back({candidate.id,
                        first.series_description + (first.why_not_hu.empty() ? "" : " (not in HU)"),
                        {first.format.size, candidate.stack.size()}});
    }
    return list;
}

/// Keeps those that `is_wanted`, if there are any.
template <class Predicate>
void prefer(std::vector<Candidate>& candidates, Predicate is_wanted) {
    if (std::ranges::any_of(candidates, is_wanted)) std::erase_if(candidates, std::not_fn(is_wanted));
}

Candidate choose(const Files& files, const std::vector<Stack>& stacks, const std::string& wanted, Progress& progress) {
    std::vector<Candidate> candidates = candidates_among(files, stacks, wanted, progress);
    if (const std::size_t colon = wanted.find(':'); colon != std::string::npos) {
        std::erase_if(candidates,
                      [&](const Candidate& candidate) { return !candidate.id.ends_with(wanted.substr(colon)); });
    }
    if (candidates.empty()) {
        throw SeriesChoiceNeeded(fmt::format("it has no CT series '{}'", wanted),
                                 summaries(candidates_among(files, stacks, "", progress)));
    }
    prefer(candidates, [&](const Candidate& candidate) {
        return std::ranges::count(candidate.stack, files.named(), &Slice::file) > 0;
    });
    const std::vector<SeriesSummary> all = summaries(candidates);
    prefer(candidates, [](const Candidate& candidate) { return candidate.stack.front().why_not_hu.empty(); });
    prefer(candidates, [](const Candidate& candidate) { return candidate.stack.size() > 1; });
    if (candidates.size() > 1) throw SeriesChoiceNeeded(fmt::format("it holds {} CT volumes", all.size()), all);
    return std::move(candidates.front());
}

/// The series UID of the one file that the user named. Throws if that file is no CT slice.
std::string series_of_named_file(const Files& files, const File& file) {
    const Header header = read_header(files, file);
    if (!header.damage.empty()) throw damaged_slice(file.name.string(), header.damage);
    if (!header.other.empty())
        throw Error("it is {}, not a CT slice. Name the CT's folder or one of its slices", header.other);
    if (header.slices.empty())
        throw Error("it is not a DICOM, NIfTI, NRRD or MetaImage file, nor a zip of DICOM files. If it is bare voxels, "
                    "give --dims and --type");
    return header.series_uid;
}

} // namespace

Volume read_series(const Input& input, Progress& progress) {
    prepare_dcmtk();
    const Files files(input.location);
    std::string wanted = input.series;
    const std::string named_series = files.named() == nullptr ? "" : series_of_named_file(files, *files.named());
    if (wanted.empty()) wanted = named_series;

    std::vector<Header> headers = read_headers(files, progress);
    std::vector<Slice> slices;
    for (Header& header : headers) std::ranges::move(header.slices, std::back_inserter(slices));
    if (slices.empty()) {
        refuse_damage(files, headers, {});
        throw nothing_found(headers);
    }

    const std::vector<Stack> stacks = sort_into_stacks(std::move(slices));
    Candidate chosen = choose(files, stacks, wanted, progress);
    refuse_damage(files, headers, chosen.stack);
    refuse_misfits(chosen.stack, stacks);
    if (!chosen.problem.empty()) throw Error("{}", chosen.problem);

    for (Slice& slice : chosen.stack) slice.rescale = slice.rescale.followed_by(input.rescale.value_or(Rescale{}));
    const Slice& first = chosen.stack.front();
    const Placement placement = place(chosen.stack, input.fill_gaps);
    Volume volume{.grid = placement.grid,
                  .values = decode_slices(files, chosen.stack, progress),
                  .position = first.patient_position.value_or(PatientPosition::hfs),
                  .format = "DICOM",
                  .frame_of_reference = first.frame_of_reference,
                  .notes = placement.notes};
    if (!placement.slice_indices.empty()) volume.values = resample(volume.values, placement);
    if (input.rescale) return volume;
    if (!first.why_not_hu.empty()) {
        volume.not_hu = {first.why_not_hu};
    } else if (!first.has_rescale || (first.rescale == Rescale{} && !first.format.is_signed)) {
        volume.not_hu = doubt_hu(volume, first.format.is_signed ? Storage::plain : Storage::unsigned_only);
    }
    return volume;
}

} // namespace raydepth::io::dicom
