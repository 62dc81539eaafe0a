#include "app/cli/report.hpp"

#include "engine/engine.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace raydepth::app {

Json to_json(const Spread& spread) {
    return {{"median", spread.median}, {"p10", spread.low}, {"p90", spread.high}};
}

Json to_json(const DepthStats& stats) {
    return {{"count", static_cast<std::size_t>(stats.count)},
            {"min_mm", stats.min_mm},
            {"mean_mm", stats.mean_mm()},
            {"max_mm", stats.max_mm},
            {"spread_mm", stats.spread_mm()}};
}

Json to_json(const TargetDepth& depth) {
    Json json = to_json(depth.stats);
    json["masked"] = depth.why_masked.empty() ? Json() : Json(depth.why_masked);
    return json;
}

void print_json(const Json& report) {
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

void tell(std::string_view message) {
    std::fputs("raydepth: ", stderr);
    for (const std::string_view line : io::split(message, "\n"))
        std::fputs((io::printable(line) + "\n").c_str(), stderr);
}

void tell_about(const Engine& engine) {
    if (!engine.why_cpu().empty()) tell("using the CPU, as " + engine.why_cpu());
    for (const std::string& note : engine.notes()) tell(note);
}

ProgressBar::ProgressBar() {
    if (isatty(STDERR_FILENO) == 0) return;
    painter_ = std::jthread([this](const std::stop_token& stop) {
        constexpr int width = 30;
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return stop.stop_requested(); })) {
            const float fraction = progress.fraction();
            const std::string done(static_cast<std::size_t>(fraction * width), '#');
            std::fputs(
                fmt::format("\r[{:<{}}] {:3.0f}% {}\x1b[K", done, width, 100 * fraction, progress.stage()).c_str(),
                stderr);
        }
        std::fputs("\r\x1b[K", stderr);
    });
}

} // namespace raydepth::app
