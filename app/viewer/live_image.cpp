#include "app/viewer/live_image.hpp"

#include "engine/measure.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::app {
namespace {

/// Casting should take no longer than this while the view moves.
constexpr double moving_ms = 24;

} // namespace

void LiveImage::use(std::shared_ptr<const Study> study, bool try_interop) {
    // Dragging a shift or a crop box brings one study after another, and the frame in the works should still be shown.
    const bool goes_on = study && engine_ && &study->engine().volume() == &engine_->volume();
    if (!goes_on || worker_is_slow_) worker_ = {};
    interop_.reset();
    study_ = std::move(study);
    engine_ = study_ ? study_->shared_engine() : nullptr;
    rest_ = {};
    why_no_interop_ = try_interop ? "" : "interop is switched off";
    is_of_this_study_ = drafted_ = false;
    needs_drafts_ = path() == Path::cpu;
}

Path LiveImage::path() const {
    if (!engine_ || engine_->backend_kind() == BackendKind::cpu) return Path::cpu;
    return why_no_interop_.empty() && study_->is_plain(wanted_.shot.look) ? Path::interop : Path::host_copy;
}

const char* LiveImage::path_name() const {
    return std::array{"CUDA-OpenGL interop", "CUDA, copied through the host", "CPU"}.at(
        static_cast<std::size_t>(path()));
}

std::string LiveImage::path_reason() const {
    if (path() == Path::interop) return "the kernel writes straight into the pixel buffer";
    if (path() == Path::host_copy)
        return why_no_interop_.empty() ? "differences and maps to a target are put together on the host"
                                       : why_no_interop_;
    return engine_ && !engine_->why_cpu().empty() ? engine_->why_cpu() : "the CPU was asked for";
}

std::optional<FrameClocks> LiveImage::update(const FrameRequest& wanted, bool continuously) {
    if (!engine_) return std::nullopt;
    // A new block shape gives the same picture, so a draft of it would only flicker.
    if (rest_.watch(wanted.shot)) drafted_ = false;
    if (wanted != wanted_) {
        if (worker_is_slow_) worker_.cancel();
        const bool is_new_mode = wanted.shot.look.mode != wanted_.shot.look.mode;
        wanted_ = wanted;
        if (is_new_mode) needs_drafts_ = path() == Path::cpu;
    }
    if (Interop* interop = prepare_interop(wanted.shot.size)) {
        worker_ = {};
        if (shows(wanted) && !continuously) return std::nullopt;
        return cast_in_place(*interop);
    }

    std::optional<FrameClocks> clocks = take_from_worker();
    if (worker_.active()) return clocks;
    if (!drafted_) {
        drafted_ = true;
        start_worker(draft());
    } else if ((continuously || !shows(wanted)) && (!rest_.is_moving() || draft() == wanted)) {
        start_worker(wanted);
    }
    return clocks;
}

std::optional<double> LiveImage::seconds_until_due(bool continuously) const {
    if (!engine_ || worker_.active() || (shows(wanted_) && !continuously)) return std::nullopt;
    return path() == Path::interop ? 0 : rest_.seconds_left();
}

LiveImage::Interop* LiveImage::prepare_interop(glm::ivec2 size) {
    if (path() != Path::interop) return nullptr;
    if (interop_ && interop_->buffer.size() == size) return &*interop_;
    // A registered buffer cannot be resized: unregister, reallocate, register.
    interop_.reset();
    try {
        renderer::PixelBuffer buffer(size);
        std::unique_ptr<SharedBuffer> shared = engine_->share(buffer.name());
        return &interop_.emplace(Interop{std::move(buffer), std::move(shared)});
    } catch (const GpuError& error) {
        why_no_interop_ = fmt::format("OpenGL runs on {}, and {}",
                                      reinterpret_cast<const char*>(glGetString(GL_RENDERER)), error.what());
        return nullptr;
    }
}

FrameClocks LiveImage::cast_in_place(Interop& interop) {
    PendingTime kernel = engine_->render(wanted_.shot, wanted_.launch, *interop.shared);
    renderer::GlMoment upload_start = renderer::GlMoment::after_queued_work();
    image_.load(interop.buffer);
    shown_ = wanted_;
    is_of_this_study_ = true;
    return {wanted_.launch, wanted_.shot.size, std::move(kernel), std::move(upload_start),
            renderer::GlMoment::after_queued_work()};
}

std::optional<FrameClocks> LiveImage::take_from_worker() {
    if (!worker_.finished()) return std::nullopt;
    const HostFrame frame = worker_.take();
    if (worker_.cancelled()) return std::nullopt;
    const Shot& shot = frame.request.shot;
    learn_from(frame);
    renderer::GlMoment upload_start = renderer::GlMoment::now();
    image_.load(frame.pixels, shot.size);
    shown_ = frame.request;
    is_of_this_study_ = frame.study == study_;
    return FrameClocks{.launch = frame.request.launch,
                       .size = shot.size,
                       .kernel = [ms = frame.kernel_ms] { return ms; },
                       .upload_start = std::move(upload_start),
                       .upload_end = renderer::GlMoment::now(),
                       .worker_ms = frame.wall_ms,
                       .read_back_ms = frame.wall_ms - frame.kernel_ms};
}

void LiveImage::start_worker(const FrameRequest& request) {
    // A quick frame is left to finish even when it is out of date, or a steady drag would never show one.
    worker_is_slow_ = needs_drafts_ && !request.launch.draft;
    worker_ = Job<HostFrame>::start([study = study_, request](const std::stop_token& stop) {
        HostFrame frame{study, request, std::vector<float>(request.shot.pixel_count())};
        const Stopwatch watch;
        frame.kernel_ms = measure_maps(*study, {&request.shot, 1}, request.launch, frame.pixels, stop);
        frame.wall_ms = watch.elapsed_ms();
        return frame;
    });
}

void LiveImage::learn_from(const HostFrame& frame) {
    // Any sweep must read the volume, so with fewer pixels than these a draft is much worse and little quicker.
    constexpr double fair_pixels = 200'000, unbearable_share = 3, coarsest = 12;
    const double share = frame.kernel_ms / moving_ms;
    // The modes that sample HU are never swept, and take time in step with their pixels.
    const double fair = std::sqrt(static_cast<double>(wanted_.shot.pixel_count()) /
                                  (wanted_.shot.look.samples_hu() ? fair_pixels / 4 : fair_pixels));
    if (!frame.request.launch.draft) {
        needs_drafts_ = share > 1;
    } else if (coarseness_ > std::max(fair, 1.0) && share < unbearable_share / 2) {
        coarseness_ = std::max({0.8 * coarseness_, fair, 1.0}); // What made it that slow has passed.
    } else if (share > 1 || share < 0.6) { // In between it is left alone, so that the picture does not shimmer.
        const double limit = share > unbearable_share ? coarsest : std::max(coarseness_, fair);
        coarseness_ = std::clamp(coarseness_ * std::sqrt(share / 0.85), 1.0, limit);
    }
}

FrameRequest LiveImage::draft() const {
    FrameRequest request = wanted_;
    if (!needs_drafts_) return request;
    request.launch.draft = true;
    request.shot.size = glm::ceil(glm::dvec2(request.shot.size) / coarseness_);
    request.shot.pixel_mm = std::min(request.shot.pixel_mm * coarseness_, max_pixel_mm);
    return request;
}

} // namespace raydepth::app
