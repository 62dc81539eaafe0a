#include "cpu/slice_stacks.hpp"

#include "core/slice_ray.hpp"

#include <hwy/highway.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <array>

namespace raydepth::cpu {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Transposes a square of 8 by 8 levels. Interleaving the two halves three times does that.
void transpose_square(const std::uint16_t* in, std::ptrdiff_t in_stride, std::uint16_t* out,
                      std::ptrdiff_t out_stride) {
    constexpr hn::Full128<std::uint16_t> eight;
    using Rows = std::array<hn::Vec<hn::Full128<std::uint16_t>>, 8>;
    const auto interleaved = [&](const Rows& rows) {
        Rows mixed;
        for (std::size_t at = 0; at < 4; ++at) {
            mixed[2 * at] = hn::InterleaveLower(eight, rows[at], rows[at + 4]);
            mixed[2 * at + 1] = hn::InterleaveUpper(eight, rows[at], rows[at + 4]);
        }
        return mixed;
    };
    Rows rows;
    for (int at = 0; at < 8; ++at) rows[at] = hn::LoadU(eight, in + at * in_stride);
    rows = interleaved(interleaved(interleaved(rows)));
    for (int at = 0; at < 8; ++at) hn::StoreU(rows[at], eight, out + at * out_stride);
}

} // namespace

SliceStack SliceStacks::across(int major) {
    const glm::ivec3 size = density_->size();
    const auto& strides = density_->strides();
    const glm::ivec3 stack_size(size[u_axis(major)], size[v_axis(major)], size[major]);
    if (major != 0) return {density_->row(0, 0), strides[v_axis(major)], strides[major], stack_size};

    // The copy has the same zeros around it, with x and y exchanged.
    const std::ptrdiff_t x_stride = strides[2] / strides[1], origin = 1 + x_stride + strides[2];
    std::call_once(turning_, [&] {
        turned_ = Buffer<std::uint16_t>(strides[2] * (size.z + 3));
        const auto turn_slice = [&](int z) {
            for (int x = 0; x < size.x; x += 8) {
                for (int y = 0; y < size.y; y += 8) {
                    transpose_square(density_->row(y, z) + x, strides[1],
                                     &turned_[origin + z * strides[2] + x * x_stride + y], x_stride);
                }
            }
        };
        // Isolated, or this thread could take up another task that wants the copy, and wait for itself.
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, size.z, turn_slice); });
    });
    return {&turned_[origin], strides[2], x_stride, stack_size};
}

} // namespace raydepth::cpu
