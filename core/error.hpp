#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace raydepth {

/// A problem with the input or the run. The message names the cause and what to do about it.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

    /// Puts the name of the file that this is about in front of the message.
    void set_subject(std::string_view name) {
        std::runtime_error::operator=(std::runtime_error(fmt::format("{}: {}", name, what())));
    }
};

/// A request that is wrong whatever the input is.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Throws UsageError if `value` is out of range or not a number.
inline void require_within(const char* option, double value, double lowest, double highest) {
    const bool within = value >= lowest && value <= highest;
    if (!within) throw UsageError("{} must be from {:g} to {:g}, not {:g}", option, lowest, highest, value);
}

/// The GPU or its driver failed; the CPU may still do the job.
class GpuError : public Error {
public:
    using Error::Error;
};

} // namespace raydepth
