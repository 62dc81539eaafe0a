#include "core/hounsfield.hpp"

#include "core/error.hpp"
#include "core/volume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace raydepth {
namespace {

class Sample {
public:
    explicit Sample(const Volume& volume) : values_(sorted_sample(volume, 1 << 15)) {}

    float quantile(double share) const {
        return values_[static_cast<std::size_t>(share * static_cast<double>(values_.size() - 1))];
    }
    double share_below(double value) const {
        return static_cast<double>(std::ranges::lower_bound(values_, value) - values_.begin()) /
               static_cast<double>(values_.size());
    }
    /// A scan has noise. A volume of a few values was drawn by someone who meant them.
    bool is_noisy() const {
        std::vector<float> distinct;
        std::ranges::unique_copy(values_, std::back_inserter(distinct));
        return distinct.size() > 32;
    }

private:
    std::vector<float> values_;
};

Rescale propose(const Sample& sample) {
    const double air = sample.quantile(0.02);
    const double air_share = sample.share_below(air + 0.25 * (sample.quantile(0.99) - air));
    const double tissue = sample.quantile((1 + air_share) / 2);
    if (tissue > 850 && tissue < 1250 && sample.quantile(1) > 255) return {1, -1024};
    if (tissue <= air) return {1, 0};
    const double exact = 1000 / (tissue - air), unit = std::pow(10, std::floor(std::log10(exact)) - 2);
    const double slope = std::round(exact / unit) * unit;
    return {slope, std::round(air_hu - slope * air)};
}

} // namespace

std::vector<float> sorted_sample(const Volume& volume, std::size_t count) {
    const std::size_t voxels = volume.grid.voxel_count();
    std::vector<float> sample(std::min(count, voxels));
    std::mt19937_64 random(1);
    const auto draw = [&](const auto& values) {
        for (std::size_t at = 0; at < sample.size(); ++at)
            sample[at] = values[voxels <= count ? at : random() % voxels];
    };
    std::visit(draw, volume.values);
    std::ranges::sort(sample);
    return sample;
}

void Rescale::validate() const {
    if (slope == 0) throw UsageError("--slope cannot be 0");
    require_within("--slope", slope, -1e9, 1e9);
    require_within("--intercept", intercept, -1e9, 1e9);
}

std::optional<NotHu> doubt_hu(const Volume& volume, Storage storage) {
    if (storage == Storage::declared_hu) return std::nullopt;
    const Sample sample(volume);
    if (storage == Storage::eight_bit) return NotHu{"they have only 8 bits", propose(sample)};

    const double air_share = sample.share_below(-900) - sample.share_below(-1100);
    if (sample.share_below(4000) < 0.7 && air_share < 0.02) {
        return NotHu{
            "a third of them are denser than any tissue, and none is air (is the byte order or the type wrong?)",
            propose(sample)};
    }
    // NaN has become air by now, so a few low values prove nothing.
    const float lowest = sample.quantile(0.002), highest = sample.quantile(1);
    if (lowest < -50) return std::nullopt;
    if (lowest > -1 && highest > 0 && highest <= 25) {
        return NotHu{fmt::format("they only reach {:g}, like densities (for those, use --calibration none)", highest),
                     propose(sample)};
    }
    const bool has_dark_surround = sample.share_below(100) > 0.05 && sample.quantile(0.95) > 200;
    if (storage == Storage::unsigned_only ||
        (has_dark_surround && (storage == Storage::headerless || sample.is_noisy()))) {
        return NotHu{"none is negative, so air lies near 0 instead of -1000", propose(sample)};
    }
    return std::nullopt;
}

} // namespace raydepth
