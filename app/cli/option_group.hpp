#pragma once

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>
#include <glm/vec3.hpp>

#include <algorithm>
#include <functional>

namespace raydepth::app {

/// The options under one heading of the help.
class Group {
public:
    Group(CLI::App& command, std::string heading) : command_(&command), heading_(std::move(heading)) {}

    CLI::Option* text(const std::string& name, const std::string& value, const std::string& help,
                      const std::function<void(const std::string&)>& use) {
        return command_->add_option_function<std::string>(name, use, help)->type_name(value)->group(heading_);
    }

    /// One that may be given many times.
    CLI::Option* texts(const std::string& name, const std::string& value, const std::string& help,
                       const std::function<void(const std::vector<std::string>&)>& use) {
        return command_->add_option_function(name, use, help)
            ->type_name(value)
            ->allow_extra_args(false)
            ->group(heading_);
    }

    CLI::Option* number(const std::string& name, const std::string& value, const std::string& help, auto& target) {
        return text(name, value, help, [name, &target](const std::string& given) {
            target = io::parse_numbers(given, 1, "", name, "12.5")[0];
        });
    }

    CLI::Option* word(const std::string& name, const std::string& value, const std::string& help, auto& target) {
        return text(name, value, help, [name, &target](const std::string& given) {
            // As from a shell variable that was never set.
            if (given.empty()) throw UsageError("{} is empty", name);
            target = given;
        });
    }

    CLI::Option* point(const std::string& name, const std::string& help, auto& target) {
        return text(name, "X,Y,Z", help, [name, &target](const std::string& given) {
            const std::vector<double> parts = io::parse_numbers(given, 3, ",", name, "0,-12.5,40");
            target = glm::dvec3(parts[0], parts[1], parts[2]);
        });
    }

    template <class Enum>
    CLI::Option* choice(const std::string& name, const std::string& help, auto& target) {
        const std::string names = fmt::format("{}", fmt::join(names_of<Enum>, "|"));
        return text(name, names, help, [name, names, &target](const std::string& given) {
            const auto& all = names_of<Enum>;
            const auto found = std::ranges::find(all, io::lower_case(given), io::lower_case);
            if (found == all.end()) throw UsageError("{} must be one of {}, not '{}'", name, names, given);
            target = static_cast<Enum>(found - all.begin());
        });
    }

    CLI::Option* flag(const std::string& name, const std::string& help, bool& target, bool value = true) {
        return command_->add_flag_callback(name, [&target, value] { target = value; }, help)->group(heading_);
    }

private:
    CLI::App* command_;
    std::string heading_;
};

} // namespace raydepth::app
