// The sweep of core/voxel_sweep.hpp, fused so that no sum leaves the chip.
//
// A block takes a tile of rays through the slices, a group at a time. First each thread samples its own few rays, with
// their running sums in registers, and leaves their depths at each slice in shared memory. Then the threads change
// roles: each takes a column of voxels in one slice, and reads their depths from between the rays.

#include "cuda/sweep_kernel.hpp"

#include "cuda/sampler.cuh"

#include <algorithm>

namespace raydepth::cuda {
namespace {

constexpr int side = 32;
/// A tile reads voxels beside all its rays but the outermost.
constexpr int inner_side = side - 2;
constexpr int thread_rays = 4;
constexpr int threads = side * side / thread_rays;

struct PyramidView {
    SweepRays rays;
    StackView stack;
    const SweepSlice* slices;
    const SweepTap* taps;
    int slice_count;
};

struct TilePlace {
    int pyramid;
    Int2 first_ray;
    int steps; ///< Roughly how long it takes.
};

struct Sweep {
    PointRays beam;
    std::array<PyramidView, 6> pyramids;
    const TilePlace* tiles;
    Doubts doubts;
    float* depth_mm;
    int width;
    int height;
};

/// Voxels from `low` up to `high`.
struct Extent {
    int low;
    int high;
};

/// The tile's nearest inner ray, and how far past it `place` is.
__device__ std::pair<int, float> nearest_ray(float place) {
    // Adding this leaves the nearest whole number in the lowest bits, four times as fast as converting does.
    constexpr float shift = 1 << 23;
    const float rounded = clamped(place, 1, inner_side) + shift;
    return {__float_as_int(rounded) - __float_as_int(shift), place - (rounded - shift)};
}

struct Shared {
    /// The padding keeps threads that read the same ray of different slices in different banks.
    std::array<std::array<float, side * side + 4>, group_slices> depth_mm;
    std::array<SweepSlice, group_slices> slices;
    std::array<int, group_slices> indices;
    /// Along u and v, the tile's voxels in each slice, and last in any of them.
    std::array<std::array<Extent, group_slices + 1>, 2> own;
    int first_slice;
    int last_slice;
};

template <bool Layered>
class Tile {
public:
    __device__ Tile(const Sweep& sweep, const TilePlace& place, Shared& shared)
        : sweep_(sweep), pyramid_(sweep.pyramids[place.pyramid]), rays_(pyramid_.rays), shared_(shared),
          first_(place.first_ray) {}

    __device__ void run() {
        find_slices();
        const int thread = static_cast<int>(threadIdx.x);
        column_ = thread % side;
        row_ = thread / side * thread_rays;
        u_ = rays_.place(0, first_[0] + column_, 0) + 0.5F;
        u_slope_ = rays_.slope(0, first_[0] + column_);
#pragma unroll
        for (int ray = 0; ray < thread_rays; ++ray) {
            const int row = first_[1] + row_ + ray;
            v_[ray] = rays_.place(1, row, 0) + 0.5F;
            v_slope_[ray] = rays_.slope(1, row);
            half_mm_[ray] =
                0.5F * pyramid_.stack.density_per_unit * rays_.step_mm(sweep_.beam, first_[0] + column_, row);
            sums_[ray] = 0;
        }
        const int last = shared_.last_slice;
        for (int slice = shared_.first_slice / group_slices * group_slices; slice <= last; slice += group_slices) {
            const SweepTap* taps = pyramid_.taps + slice * rays_.samples;
            const SweepTap head = taps[0], tail = taps[group_slices - 1];
            if (rays_.samples == 1 && head.whole == 1 && tail.whole == 1) {
                sample_plain(head, tail.slice > head.slice ? 1 : -1);
            } else {
                sample_by_taps(taps);
            }
            if (thread < 2 * group_slices) share_out(slice);
            __syncthreads();
            read();
        }
    }

private:
    __device__ Extent own_voxels(const SweepSlice& slice, int axis) const {
        const int first = axis == 0 ? first_[0] : first_[1];
        return {slice.voxel_from(axis, first + 1), slice.voxel_from(axis, first + side - 1)};
    }

    /// The tile starts where it first meets the volume, and ends with the last voxel that it answers for.
    __device__ void find_slices() {
        if (threadIdx.x == 0) {
            shared_.first_slice = pyramid_.slice_count;
            shared_.last_slice = -1;
        }
        __syncthreads();
        for (int at = static_cast<int>(threadIdx.x); at < pyramid_.slice_count; at += threads) {
            const SweepSlice slice = pyramid_.slices[at];
            const Extent columns = own_voxels(slice, 0), rows = own_voxels(slice, 1);
            const bool owns = columns.high > columns.low && rows.high > rows.low;
            bool touches = false;
            for (int round = 0; round < rays_.samples; ++round) {
                touches = touches || rays_.touches(sweep_.beam, pyramid_.taps[at * rays_.samples + round], first_,
                                                   {first_[0] + side - 1, first_[1] + side - 1});
            }
            if (owns || touches) atomicMin(&shared_.first_slice, at);
            if (owns) atomicMax(&shared_.last_slice, at);
        }
        __syncthreads();
    }

    __device__ float fetch(int slice, float t, int ray) const {
        // The mask shows the compiler that a layer's index needs no clamping.
        return fetch_sample<Layered>(pyramid_.stack.texture, rays_.major, slice & 0x7FFF, u_ + t * u_slope_,
                                     v_[ray] + t * v_slope_[ray]);
    }

    __device__ float& depth_at(int slice, int ray) const {
        return shared_.depth_mm[slice][(row_ + ray) * side + column_];
    }

    /// For a group in which each slice is sampled once, and counts in full. Most are.
    __device__ void sample_plain(const SweepTap& head, int onward) {
        const auto sign = static_cast<float>(onward);
        std::array<float, thread_rays> air;
        bool is_air = true;
#pragma unroll
        for (int ray = 0; ray < thread_rays; ++ray) {
            const float t = head.t + sign * half_group;
            air[ray] = pyramid_.stack.air.at(head.slice / group_slices, u_ + t * u_slope_, v_[ray] + t * v_slope_[ray]);
            is_air = is_air && air[ray] != 0;
        }
        __syncthreads();
        const auto add = [&](auto sample_at) {
#pragma unroll
            for (int slice = 0; slice < group_slices; ++slice) {
#pragma unroll
                for (int ray = 0; ray < thread_rays; ++ray) {
                    const float sample = sample_at(slice, ray), depth_mm = sums_[ray] + half_mm_[ray] * sample;
                    depth_at(slice, ray) = depth_mm;
                    sums_[ray] = depth_mm + half_mm_[ray] * sample;
                }
            }
        };
        if (is_air) {
            add([&](int /*slice*/, int ray) { return std::abs(air[ray]) / group_slices; });
        } else {
            add([&](int slice, int ray) {
                return fetch(head.slice + onward * slice, head.t + sign * static_cast<float>(slice), ray);
            });
        }
    }

    __device__ void sample_by_taps(const SweepTap* taps) {
        __syncthreads();
        for (int slice = 0; slice < group_slices; ++slice) {
            std::array<float, thread_rays> depth_mm = sums_;
#pragma unroll 2
            for (int round = 0; round < rays_.samples; ++round) {
                const SweepTap tap = *taps++;
#pragma unroll
                for (int ray = 0; ray < thread_rays; ++ray) {
                    const float mm = 2 * half_mm_[ray] * fetch(tap.slice, tap.t, ray);
                    depth_mm[ray] += tap.before * mm;
                    sums_[ray] += tap.whole * mm;
                }
            }
#pragma unroll
            for (int ray = 0; ray < thread_rays; ++ray) depth_at(slice, ray) = depth_mm[ray];
        }
    }

    /// Sixteen threads work out which voxels of the group are the tile's.
    __device__ void share_out(int first_slice) {
        const int slice = static_cast<int>(threadIdx.x) % group_slices,
                  axis = static_cast<int>(threadIdx.x) / group_slices;
        const SweepSlice& reading = pyramid_.slices[first_slice + slice];
        Extent own = own_voxels(reading, axis);
        shared_.own[axis][slice] = own;
        if (own.high == own.low) own = {max_voxels_per_axis, 0};
        for (int other = 1; other < group_slices; other *= 2)
            own = {min(own.low, __shfl_xor_sync(0xFFFF, own.low, other)),
                   max(own.high, __shfl_xor_sync(0xFFFF, own.high, other))};
        if (slice == 0) shared_.own[axis][group_slices] = own;
        if (axis != 0) return;
        shared_.slices[slice] = reading;
        shared_.indices[slice] = pyramid_.taps[(first_slice + slice) * rays_.samples].slice;
    }

    /// Neighbouring threads take voxels that are neighbours along x, so that their writes merge.
    __device__ void read() const {
        const Extent columns = shared_.own[0][group_slices], rows = shared_.own[1][group_slices];
        if (rays_.major == 0) {
            const int slice = static_cast<int>(threadIdx.x) % group_slices;
            for (int u = columns.low + static_cast<int>(threadIdx.x) / group_slices; u < columns.high;
                 u += threads / group_slices)
                read_column(slice, u, rows.low);
            return;
        }
        int widest = 0;
#pragma unroll
        for (int slice = 0; slice < group_slices; ++slice)
            widest = max(widest, shared_.own[0][slice].high - shared_.own[0][slice].low);
        for (int item = static_cast<int>(threadIdx.x); item < widest * group_slices; item += threads) {
            const int slice = item / widest;
            read_column(slice, shared_.own[0][slice].low + item % widest, shared_.own[1][slice].low);
        }
    }

    /// Where slices are neighbours along x, `first_v` is the same for all, so that their threads keep in step.
    __device__ void read_column(int slice, int u, int first_v) const {
        const Extent columns = shared_.own[0][slice], rows = shared_.own[1][slice];
        if (u < columns.low || u >= columns.high) return;
        const SweepSlice& reading = shared_.slices[slice];
        const auto [column, across] = nearest_ray(reading.place(0, u) - static_cast<float>(first_[0]));
        const Parabola along_u(across);
        const float* depths = &shared_.depth_mm[slice][column];
        const auto read_row = [&](const float* at) { return along_u.value(at[-1], at[0], at[1]); };
        const float harmless_mm = harmless_doubt_mm(sweep_.beam), rays_per_voxel = reading.rays_per_voxel[1];
        const float top = reading.place(1, rows.low) - static_cast<float>(first_[1]);

        const auto [x, y, z] = rays_.unturned(u, rows.low, shared_.indices[slice]);
        const std::size_t first = (static_cast<std::size_t>(z) * sweep_.height + y) * sweep_.width + x;
        const int stride = rays_.major == 2 ? sweep_.width : sweep_.width * sweep_.height;
        float* const out = sweep_.depth_mm + first;
        const int count = rows.high - rows.low;
        float place = top + static_cast<float>(first_v - rows.low) * rays_per_voxel;
        unsigned doubted = 0; // A sign bit is shifted in for each row.
        int last_row = -side;
        float middle = 0, above = 0;
#pragma unroll 1
        for (int step = first_v - rows.low; step < count; ++step, place += rays_per_voxel) {
            const auto [row, down] = nearest_ray(place);
            const float* at = depths + row * side;
            // The row below is nearly always one that the voxel before has read.
            float below = row == last_row + 1 ? middle : above;
            if (static_cast<unsigned>(row - last_row - 1) > 1) below = read_row(at - side);
            middle = read_row(at);
            above = read_row(at + side);
            last_row = row;
            const float bend = down * (below + above - 2 * middle);
            const float depth_mm = greater(middle + 0.5F * down * (above - below + bend), 0);
            const float doubt_mm = greater(along_u.doubt(at[-1], at[0], at[1]), std::abs(bend));
            doubted = __funnelshift_l(__float_as_uint(harmless_mm - doubt_mm), doubted, 1);
            if (step >= 0) out[static_cast<std::ptrdiff_t>(step) * stride] = depth_mm;
        }
        doubted &= (1U << count) - 1;
        if (doubted != 0)
            sweep_.doubts.columns.append(
                {rays_.unturned(u, rows.high - 1, shared_.indices[slice]), v_axis(rays_.major), doubted});
    }

    const Sweep& sweep_;
    const PyramidView& pyramid_;
    const SweepRays& rays_;
    Shared& shared_;
    Int2 first_;       ///< The tile's first ray.
    int column_, row_; ///< The thread's first ray, within the tile.
    float u_, u_slope_;
    std::array<float, thread_rays> v_, v_slope_, sums_;
    std::array<float, thread_rays> half_mm_; ///< What half a step through a sample of 1 adds.
};

template <bool Layered>
__global__ void __launch_bounds__(threads, 4) sweep_kernel(const __grid_constant__ Sweep sweep) {
    __shared__ Shared shared;
    Tile<Layered>(sweep, sweep.tiles[blockIdx.x], shared).run();
}

/// The longest first, so that short ones fill the gaps at the launch's end.
std::vector<TilePlace> tiles_of(const PointRays& beam, std::span<const VoxelPyramid> pyramids) {
    std::vector<TilePlace> tiles;
    for (int index = 0; index < std::ssize(pyramids); ++index) {
        const SweepRays& rays = pyramids[index].rays;
        const auto [from, to] = std::minmax({pyramids[index].taps[(group_slices - 1) * rays.samples].t, 0.0F});
        for (int row = 0; row < rays.size[1] - 2; row += inner_side) {
            for (int column = 0; column < rays.size[0] - 2; column += inner_side) {
                float first = from, last = to;
                clip_to_row(rays.place(0, column + side / 2, 0), rays.slope(0, column + side / 2),
                            beam.volume_size[u_axis(rays.major)], first, last);
                clip_to_row(rays.place(1, row + side / 2, 0), rays.slope(1, row + side / 2),
                            beam.volume_size[v_axis(rays.major)], first, last);
                tiles.push_back({index, {column, row}, static_cast<int>(greater(last - first, 0)) / 32 * rays.samples});
            }
        }
    }
    std::ranges::stable_sort(tiles, std::greater{}, &TilePlace::steps);
    return tiles;
}

} // namespace

SweepTables::SweepTables(const PointRays& beam, std::span<const VoxelPyramid> pyramids) : pyramids_(pyramids) {
    const auto append = [&](const auto& table) {
        const std::span added = std::as_bytes(std::span(table));
        bytes_.insert(bytes_.end(), added.begin(), added.end());
    };
    for (const VoxelPyramid& pyramid : pyramids) {
        append(pyramid.slices);
        append(pyramid.taps);
    }
    const std::vector<TilePlace> tiles = tiles_of(beam, pyramids);
    append(tiles);
    tile_count_ = tiles.size();
}

cudaError_t SweepTables::launch(const std::byte* on_device, const PointRays& beam, const TextureView& volume,
                                const Doubts& doubts, float* depth_mm, cudaStream_t stream) const {
    Sweep sweep{.beam = beam,
                .doubts = doubts,
                .depth_mm = depth_mm,
                .width = static_cast<int>(beam.volume_size[0]),
                .height = static_cast<int>(beam.volume_size[1])};
    const auto next = [&]<class T>(const std::vector<T>& table) {
        return reinterpret_cast<const T*>(std::exchange(on_device, on_device + table.size() * sizeof(T)));
    };
    for (std::size_t index = 0; const VoxelPyramid& pyramid : pyramids_) {
        sweep.pyramids.at(index++) = {pyramid.rays, volume.slices.at(pyramid.rays.major), next(pyramid.slices),
                                      next(pyramid.taps), static_cast<int>(pyramid.slices.size())};
    }
    sweep.tiles = reinterpret_cast<const TilePlace*>(on_device);
    const auto kernel = volume.layered ? sweep_kernel<true> : sweep_kernel<false>;
    kernel<<<tile_count_, threads, 0, stream>>>(sweep);
    return cudaGetLastError();
}

} // namespace raydepth::cuda
