#pragma once

#include "core/progress.hpp"

#include <glm/fwd.hpp>
#include <nlohmann/json.hpp>

#include <string_view>
#include <thread>

namespace raydepth::app {

using Json = nlohmann::ordered_json;

template <glm::length_t Length, class T>
Json to_json(const glm::vec<Length, T>& vector) {
    Json array = Json::array();
    for (int index = 0; index < Length; ++index) array.push_back(vector[index] + T{0}); // Turns -0 into 0.
    return array;
}

void print_json(const Json& report);

/// Prints a message on standard error.
void tell(std::string_view message);

/// Shows `progress` on standard error for as long as it lives, if that is a terminal.
class ProgressBar {
public:
    ProgressBar();
    Progress progress;

private:
    std::jthread painter_;
};

} // namespace raydepth::app
