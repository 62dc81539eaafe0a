#include "cpu/sweep.hpp"

#include "core/slice_ray.hpp"

#include <algorithm>
#include <array>
#include <vector>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sweep.cpp"
#include <hwy/foreach_target.h>

#include "cpu/row_resampler.hpp"

#include <hwy/aligned_allocator.h>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

/// A strip is a column of cells.
constexpr int strip_rays = cell_rays.x;
constexpr int strip_vectors = strip_rays / lanes;
/// Slices that are added to the sums in one pass over them.
constexpr int batch = 4;

/// The two resampled rows that a row of rays passes between in one slice.
struct RowBlend {
    int offset; ///< Of the first. The second follows it.
    float first_weight;
    float second_weight;
};

/// How a tile meets one slice.
struct Meeting {
    int slice;
    float shift;       ///< From the slice to the t at which it is sampled.
    float whole_shift; ///< What that would be with no end of a ray near.
    float u;           ///< Of the lattice's column 0.
    float pitch;       ///< Along u.
    int first_row;
    int rows; ///< Of voxels. Only these are resampled.
};

class TileSweep {
public:
    TileSweep(const SliceStack& slices, const Lattice& lattice, const LatticeEnds& ends, glm::ivec2 begin,
              glm::ivec2 end)
        : slices_(slices), lattice_(&lattice), ends_(&ends), begin_(begin * cell_rays), end_(end * cell_rays),
          span_(batch * lattice.slice_step), height_(end_.y - begin_.y),
          room_(static_cast<int>(height_ * lattice.pitch.y) + 4),
          resampled_(static_cast<std::size_t>(batch) * room_ * strip_rays),
          blends_(static_cast<std::size_t>(batch) * height_) {
        for (int column = begin_.x; column < end_.x; column += strip_rays) {
            for (int row = begin_.y; row < end_.y; row += cell_rays.y)
                cell_ends_.push_back(ends_of_cell({column, row}));
        }
    }

    void run(LatticeValues& sums) {
        const auto first = std::ranges::min(cell_ends_, {}, &CellEnds::first).first;
        const auto last = std::ranges::max(cell_ends_, {}, &CellEnds::last).last;
        const int steps = (slices_.size.z + span_ - 1) / span_ * lattice_->samples;
        for (int step = 0; step < steps; ++step) {
            const int slice = step / lattice_->samples * span_;
            if (static_cast<float>(slice + span_) < first || static_cast<float>(slice) > last) continue;
            if (!meet(slice, SliceSamples(lattice_->samples)[step % lattice_->samples])) continue;
            for (int column = begin_.x; column < end_.x; column += strip_rays) {
                if (resample(column)) add(column, sums);
            }
        }
    }

private:
    /// Slices outside [first, last] add nothing to a cell, and those inside [clear_from, clear_to] count in full.
    struct CellEnds {
        float first, clear_from, clear_to, last;
    };

    CellEnds ends_of_cell(glm::ivec2 corner) const {
        CellEnds cell{HUGE_VALF, -HUGE_VALF, HUGE_VALF, -HUGE_VALF};
        for (const glm::ivec2 side : {glm::ivec2(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
            const glm::vec2 span = ends_->of(corner + side * (cell_rays - 1));
            const float begin = span.x, end = span.y;
            cell = {std::min(cell.first, begin - 1), std::max(cell.clear_from, begin + 1),
                    std::min(cell.clear_to, end - 1), std::max(cell.last, end + 1)};
        }
        return cell;
    }

    /// Works out the rows of a batch of slices, and returns whether any ray of the tile is level with one.
    bool meet(int first_slice, SliceSample sample) {
        bool any = false;
        for (int index = 0; index < batch; ++index) {
            const int slice = first_slice + index * lattice_->slice_step;
            const double t = lattice_->sampling_t(slice, sample.shift);
            const glm::dvec2 corner = lattice_->corner_at(t),
                             pitch = lattice_->pitch * std::max(lattice_->scale(t), 0.0);
            const auto place = [&](int row) {
                return std::clamp(corner.y + row * pitch.y + 1, 0.0, slices_.size.y + 1.0);
            };
            const int first_row = static_cast<int>(place(begin_.y)), last_row = static_cast<int>(place(end_.y - 1)) + 1;
            const bool meets = slice < slices_.size.z && place(end_.y - 1) > 0 && first_row <= slices_.size.y;
            meetings_[index] = {slice,
                                static_cast<float>(t - slice),
                                sample.shift,
                                static_cast<float>(corner.x),
                                static_cast<float>(pitch.x),
                                first_row - 1,
                                meets ? last_row - first_row + 1 : 0};
            const float unit = meets ? sample.weight * static_cast<float>(lattice_->slice_step) / whole_weight : 0;
            for (int row = 0; row < height_; ++row) {
                const double at = meets ? place(begin_.y + row) : first_row;
                const int below = static_cast<int>(at);
                // Before the volume there is no gradient either.
                const float both = at > 0 ? unit : 0, second = static_cast<float>(at - below) * both;
                blends_[row * batch + index] = {(index * room_ + below - first_row) * strip_rays, both - second,
                                                second};
            }
            any = any || meets;
        }
        return any;
    }

    /// Resamples the batch along u for one strip, unless the strip is beside all of it.
    bool resample(int column) {
        const auto is_beside = [&](const Meeting& meeting) {
            // With a voxel to spare, so that rounding cannot decide.
            return meeting.u + meeting.pitch * static_cast<float>(column + strip_rays) < -2 ||
                   meeting.u + meeting.pitch * static_cast<float>(column) > static_cast<float>(slices_.size.x + 1);
        };
        if (std::ranges::all_of(meetings_, is_beside)) return false;
        for (int index = 0; index < batch; ++index) {
            const Meeting& meeting = meetings_[index];
            if (meeting.rows > 0)
                resample_slice(meeting, column, &resampled_[static_cast<std::size_t>(index) * room_ * strip_rays]);
        }
        return true;
    }

    void resample_slice(const Meeting& meeting, int column, float* HWY_RESTRICT out) const {
        std::array<RowResampler, strip_vectors> resamplers;
        for (int vector = 0; vector < strip_vectors; ++vector) {
            const Floats columns = hn::Iota(floats, column + vector * lanes);
            resamplers[vector] = {hn::MulAdd(columns, hn::Set(floats, meeting.pitch), hn::Set(floats, meeting.u)),
                                  slices_.size.x};
        }
        const std::ptrdiff_t row_stride = slices_.row_stride;
        const std::uint16_t* row =
            slices_.origin + meeting.slice * slices_.slice_stride + meeting.first_row * row_stride;
        // Rows are too far apart for the processor to see a pattern, so the next batch is asked for.
        const std::ptrdiff_t ahead =
            (meeting.slice + span_ < slices_.size.z ? span_ * slices_.slice_stride : 0) + resamplers[0].first_voxel();
        for (int left = meeting.rows; left > 0; --left, row += row_stride, out += strip_rays) {
            __builtin_prefetch(row + ahead, 0, 2);
            HWY_UNROLL(8)
            for (int vector = 0; vector < strip_vectors; ++vector)
                hn::Store(resamplers[vector](row), floats, out + std::ptrdiff_t{vector} * lanes);
        }
    }

    /// Blends the resampled rows along v, onto the sums of one strip.
    void add(int column, LatticeValues& sums) const {
        const auto first = static_cast<float>(meetings_.front().slice),
                   last = static_cast<float>(meetings_.back().slice);
        const CellEnds* cell = &cell_ends_[(column - begin_.x) / strip_rays * (height_ / cell_rays.y)];
        const std::ptrdiff_t stride = sums.stride();
        float* out = sums.row(begin_.y) + column;
        for (int top = 0; top < height_; top += cell_rays.y, ++cell) {
            if (last <= cell->first || first >= cell->last) continue;
            if (first >= cell->clear_from && last <= cell->clear_to) {
                for (int row = top; row < top + cell_rays.y; ++row)
                    add_row(&blends_[std::size_t{batch} * row], out + row * stride);
            } else {
                for (int row = top; row < top + cell_rays.y; ++row) add_cut_row({column, row}, out + row * stride);
            }
        }
    }

    void add_row(const RowBlend* blends, float* HWY_RESTRICT out) const {
        std::array<Floats, strip_vectors> added;
        added.fill(hn::Zero(floats));
        HWY_UNROLL(4)
        for (int index = 0; index < batch; ++index) {
            const float* rows = &resampled_[blends[index].offset];
            const Floats first = hn::Set(floats, blends[index].first_weight);
            const Floats second = hn::Set(floats, blends[index].second_weight);
            HWY_UNROLL(8)
            for (int vector = 0; vector < strip_vectors; ++vector, rows += lanes) {
                added[vector] = hn::MulAdd(hn::Load(floats, rows + strip_rays), second,
                                           hn::MulAdd(hn::Load(floats, rows), first, added[vector]));
            }
        }
        HWY_UNROLL(8)
        for (int vector = 0; vector < strip_vectors; ++vector, out += lanes)
            hn::StoreU(hn::LoadU(floats, out) + added[vector], floats, out);
    }

    /// The same where rays begin or end. Their samples cannot move to the middle of what is left of a slice's stretch,
    /// so the slice's gradient makes up for that. `at` is the lattice's column and the tile's row.
    void add_cut_row(glm::ivec2 at, float* HWY_RESTRICT out) const {
        std::array<float, strip_rays> begins, ends;
        for (int ray = 0; ray < strip_rays; ++ray) {
            const glm::vec2 span = ends_->of({at.x + ray, begin_.y + at.y});
            begins[ray] = span.x;
            ends[ray] = span.y;
        }
        const glm::vec2 slopes = lattice_->slopes({at.x, begin_.y + at.y});
        const auto slope_per_ray = static_cast<float>(lattice_->convergence * lattice_->pitch.x);
        for (int index = 0; index < batch; ++index) {
            const RowBlend blend = blends_[at.y * batch + index];
            const Meeting meeting = meetings_[index];
            const float* rows = &resampled_[blend.offset];
            std::array<float, strip_rays + 2> padded;
            float* levels = &padded[1];
            for (int ray = 0; ray < strip_rays; ++ray)
                levels[ray] = blend.first_weight * rows[ray] + blend.second_weight * rows[ray + strip_rays];
            padded.front() = 2 * levels[0] - levels[1];
            padded.back() = 2 * levels[strip_rays - 1] - levels[strip_rays - 2];
            const float per_u = 0.5F / std::max(meeting.pitch, 0.01F);
            const float per_v = blend.first_weight + blend.second_weight;
#pragma omp simd
            for (int ray = 0; ray < strip_rays; ++ray) {
                const SliceShare share = slice_share(static_cast<float>(meeting.slice), begins[ray], ends[ray]);
                const float u_slope = slopes.x + slope_per_ray * static_cast<float>(ray);
                const float rise = u_slope * per_u * (levels[ray + 1] - levels[ray - 1]) +
                                   slopes.y * per_v * (rows[ray + strip_rays] - rows[ray]);
                out[ray] += share.weight * (levels[ray] + (share.place(meeting.whole_shift) - meeting.shift) * rise);
            }
        }
    }

    SliceStack slices_;
    const Lattice* lattice_;
    const LatticeEnds* ends_;
    glm::ivec2 begin_; ///< In rays.
    glm::ivec2 end_;
    int span_; ///< The slices from one batch to the next.
    int height_;
    int room_; ///< Rows of `resampled_` for each slice.
    hwy::AlignedVector<float> resampled_;
    std::vector<RowBlend> blends_;
    std::vector<CellEnds> cell_ends_;
    std::array<Meeting, batch> meetings_{};
};

[[gnu::flatten]] void sweep_cells(const SliceStack& slices, const Lattice& lattice, const LatticeEnds& ends,
                                  glm::ivec2 begin, glm::ivec2 end, LatticeValues& sums) {
    TileSweep(slices, lattice, ends, begin, end).run(sums);
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(sweep_cells);

void sweep_tile(const SliceStack& slices, const Lattice& lattice, const LatticeEnds& ends, glm::ivec2 begin,
                glm::ivec2 end, LatticeValues& sums) {
    HWY_DYNAMIC_DISPATCH(sweep_cells)(slices, lattice, ends, begin, end, sums);
}

} // namespace raydepth::cpu
#endif
