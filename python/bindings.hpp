#pragma once

// raydepth._core: the engine, with plain arguments. The package's Python files give them names, defaults and docs.

#include "core/error.hpp"
#include "core/names.hpp"

#include <fmt/ranges.h>
#include <glm/vec3.hpp>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace raydepth::python {

namespace nb = nanobind;

using Point = std::array<double, 3>;

inline glm::dvec3 vector_of(const Point& point) {
    return {point[0], point[1], point[2]};
}
inline std::optional<glm::dvec3> vector_of(const std::optional<Point>& point) {
    return point ? std::optional(vector_of(*point)) : std::nullopt;
}
inline Point point_of(const glm::dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Text from a file, or a file's name, need not be UTF-8.
inline nb::object text_of(std::string_view bytes) {
    return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

template <class Enum>
Enum chosen(const char* argument, std::string_view name) {
    if (const std::optional<Enum> value = from_name<Enum>(name)) return *value;
    throw UsageError("{} must be one of {}, not '{}'", argument, fmt::join(names_of<Enum>, ", "), name);
}

/// Returns `work()`, while other Python threads run.
template <class Work>
auto without_gil(Work work) {
    const nb::gil_scoped_release released;
    return work();
}

/// Lets None stand for any of a function's `Count` arguments.
template <std::size_t Count, class Function>
void define(nb::module_& module, const char* name, Function function) {
    [&]<std::size_t... At>(std::index_sequence<At...>) {
        module.def(name, function, (static_cast<void>(At), nb::arg().none())...);
    }(std::make_index_sequence<Count>());
}

void bind_beams(nb::module_& module);
void bind_studies(nb::module_& module);
void bind_results(nb::module_& module);

} // namespace raydepth::python
