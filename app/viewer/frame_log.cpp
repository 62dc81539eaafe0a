#include "app/viewer/frame_log.hpp"

namespace raydepth::app {

void FrameLog::add(FrameClocks clocks, renderer::GlMoment start, renderer::GlMoment end) {
    running_.push_back({std::move(clocks), std::move(start), std::move(end)});
}

void FrameLog::collect() {
    for (; !running_.empty(); running_.pop_front()) {
        const auto& [clocks, start, end] = running_.front();
        const std::optional<double> kernel_ms = clocks.kernel();
        const std::optional<double> upload_ms = clocks.upload_end.ms_since(clocks.upload_start);
        const std::optional<double> window_ms = end.ms_since(start);
        if (!kernel_ms || !upload_ms || !window_ms) return;
        frames_.push_back({.number = frames_.empty() ? 0 : frames_.back().number + 1,
                           .launch = clocks.launch,
                           .size = clocks.size,
                           .kernel_ms = *kernel_ms,
                           .upload_ms = *upload_ms + clocks.read_back_ms,
                           .whole_ms = *window_ms + clocks.worker_ms});
        if (frames_.size() > length) frames_.pop_front();
    }
}

Spread FrameLog::typical(double FrameTimes::* ms, std::size_t most_frames) const {
    const FrameTimes& last = frames_.back();
    std::vector<double> alike;
    for (auto frame = frames_.rbegin(); frame != frames_.rend() && alike.size() < most_frames; ++frame) {
        if (frame->launch != last.launch || (frame->size != last.size && !last.launch.draft)) break;
        alike.push_back((*frame).*ms);
    }
    return spread_of(alike);
}

void FrameLog::clear() {
    running_.clear();
    frames_.clear();
}

} // namespace raydepth::app
