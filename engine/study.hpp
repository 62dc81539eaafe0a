#pragma once

#include "core/crop.hpp"
#include "core/shot_request.hpp"
#include "engine/engine.hpp"
#include "engine/records.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace raydepth {

inline constexpr double max_shift_mm = 1e4;

/// Where the rays of a map end.
enum class DepthTo : std::uint8_t { end, proximal, distal };
template <>
inline constexpr std::array names_of<DepthTo>{"end", "proximal", "distal"};

/// The CT to compare with is in another frame of reference, and no shift was given.
class FramesDiffer : public io::ChoiceNeeded {
public:
    FramesDiffer(const std::string& other, const glm::dvec3& centres_apart);
    glm::dvec3 centres_apart_mm; ///< The shift that would put the other's centre on the first's.
};

struct DensityRequest {
    std::string structure;
    float density = 1;

    bool operator==(const DensityRequest&) const = default;
};

/// What a user said about the patient. A structure is a name or a mask file.
struct StudyRequest {
    io::Input input;
    std::shared_ptr<const Volume> volume;   ///< If set, nothing is read, and the input only names it.
    std::optional<std::string> calibration; ///< Unset, it follows from the beam.
    std::string plan;
    std::string beam;
    std::string structure_set;
    std::string target;
    std::shared_ptr<const Mask> target_mask; ///< If set, the target only names it.
    DepthTo depth_to = DepthTo::end;
    std::string body; ///< Outside it there is nothing.
    std::vector<DensityRequest> overrides;
    std::optional<Crop> crop;
    std::vector<std::string> outlines; ///< Structures to draw, besides the target.
    std::string other;                 ///< The CT to compare with.
    std::string other_series;
    std::optional<glm::dvec3> shift_mm; ///< Moves the other CT or, with none, a copy of this one.
    bool ignores_scan_edge = false;
    bool any_beam_will_do = false; ///< A plan is named for its isocenter, and not for one direction.
    bool lists_records = false;    ///< Plans and structures are looked for even if none is named.

    /// Throws UsageError for whatever would be wrong with any CT.
    void validate() const;
    /// The same for shots that cannot go with it.
    void validate_with(const ShotRequest& shots) const;
    /// Throws UsageError if saving `output` would destroy a file that is to be read.
    void refuse_to_replace(const std::filesystem::path& output) const;
};

/// One CT, ready for rays, and what lies beside it.
struct Scan {
    std::shared_ptr<const Volume> volume;
    Records records;
    Edits edits;
    std::shared_ptr<const Engine> engine;
};

/// All that rays go through and are aimed at. It never changes: a change makes another, which shares all that it can.
class Study {
public:
    /// Reads the CT while the GPU starts up. Whatever `earlier` holds that still applies is not done again.
    static Study open(StudyRequest request, Machine machine, Progress& progress, const Study* earlier = nullptr);
    /// The same on the CPU, for when the GPU has failed.
    Study moved_to_cpu(std::string why, Progress& progress) const;

    const StudyRequest& request() const { return request_; }
    const Machine& machine() const { return machine_; }
    const Engine& engine() const { return *scan_.engine; }
    const std::shared_ptr<const Engine>& shared_engine() const { return scan_.engine; }
    const Grid& grid() const { return scan_.volume->grid; }
    const Records& records() const { return scan_.records; }
    const std::optional<Beam>& beam() const { return beam_; }
    const std::optional<Structure>& target() const { return target_; }
    /// The target, if a depth map's rays end on its surface.
    const Structure* surface_target() const {
        return target_ && request_.depth_to != DepthTo::end ? &*target_ : nullptr;
    }
    /// The target, and those that were asked for.
    const std::vector<Structure>& outlined() const { return outlined_; }

    /// Whether results are differences: the other CT's depth minus this one's, at the same places in the room.
    bool compares() const { return !request_.other.empty() || request_.shift_mm; }
    const Engine& other_engine() const { return *(other_.engine ? other_ : scan_).engine; }
    glm::dvec3 shift_mm() const { return request_.shift_mm.value_or(glm::dvec3(0)); }
    /// Whether an image is just what Engine::render gives. Only depth maps are compared, or end on a target.
    bool is_plain(const Look& look) const {
        return look.mode != Mode::depth || (!compares() && surface_target() == nullptr);
    }
    Quantity quantity(const Look& look) const {
        return look.mode == Mode::depth && compares() ? Quantity::difference : look.quantity();
    }

    std::vector<Shot> shots(const ShotRequest& request) const { return request.resolve(*scan_.volume, beam_); }
    /// Those whose pixel size is to fit the volume share the one that fits in them all.
    std::vector<Shot> one_shot_each(std::span<const ShotRequest> requests) const;
    /// What a user should know about the plan, the structures and the comparison. The engine has the volume's.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    Study(StudyRequest request, Machine machine) : request_(std::move(request)), machine_(std::move(machine)) {}

    io::Input other_input() const;
    bool needs_records() const;
    void read_scan(const Study* earlier, Progress& progress);
    void read_other(const Study* earlier, Progress& progress);
    void prepare(Scan Study::* which, const Calibration& calibration, const Study* earlier, Progress& progress);
    void take_notes();

    StudyRequest request_;
    Machine machine_;
    Scan scan_;
    Scan other_;
    std::optional<Beam> beam_;
    std::optional<Structure> target_;
    std::vector<Structure> outlined_;
    std::vector<std::string> notes_;
};

} // namespace raydepth
