#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace raydepth {

struct Volume;

/// HU = slope x value + intercept.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
    /// Throws UsageError if it is none that a user could mean.
    void validate() const;
    Rescale followed_by(const Rescale& next) const {
        return {next.slope * slope, next.slope * intercept + next.intercept};
    }
};

/// What a file's own header says about its values.
enum class Storage : std::uint8_t {
    declared_hu,   ///< A DICOM rescale, or the user's.
    eight_bit,     ///< With no scaling.
    unsigned_only, ///< With no scaling, so that air cannot be negative.
    headerless,
    plain,
};

/// Evidence that a volume's values are not HU.
struct NotHu {
    std::string reason;
    std::optional<Rescale> proposal; ///< One that puts air at -1000 and soft tissue near 0, if that makes sense.
};

/// About `count` values from all over the volume, in rising order.
std::vector<float> sorted_sample(const Volume& volume, std::size_t count);

std::optional<NotHu> doubt_hu(const Volume& volume, Storage storage);

} // namespace raydepth
