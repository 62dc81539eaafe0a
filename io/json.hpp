#pragma once

#include <glm/fwd.hpp>
#include <nlohmann/json.hpp>

namespace raydepth::io {

using Json = nlohmann::ordered_json;

template <glm::length_t Length, class T>
Json to_json(const glm::vec<Length, T>& vector) {
    Json array = Json::array();
    for (int index = 0; index < Length; ++index) array.push_back(vector[index] + T{0}); // Turns -0 into 0.
    return array;
}

} // namespace raydepth::io
