#include "engine/machine.hpp"
#include "python/bindings.hpp"

namespace raydepth::python {
namespace {

/// Unlike nanobind's own, it survives a message that holds a file name in some other encoding.
template <class Kind>
nb::handle add_exception(nb::module_& module, const char* name, nb::handle bases) {
    PyObject* type = PyErr_NewException(fmt::format("raydepth.{}", name).c_str(), bases.ptr(), nullptr);
    module.attr(name) = nb::handle(type);
    const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Kind& error) {
            PyErr_SetObject(static_cast<PyObject*>(python_type), text_of(error.what()).ptr());
        }
    };
    nb::register_exception_translator(translate, type);
    return type;
}

} // namespace
} // namespace raydepth::python

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param)
    using namespace raydepth;
    using namespace raydepth::python;
    // Whatever is alive when the interpreter ends is the user's to keep.
    nb::set_leak_warnings(false);
    const nb::handle error = add_exception<Error>(module, "Error", PyExc_RuntimeError);
    add_exception<UsageError>(module, "UsageError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
    add_exception<GpuError>(module, "GpuError", error);

    module.attr("version") = RAYDEPTH_VERSION;
    module.def("gpus", [] {
        std::vector<std::string> names;
        for (const cuda::Device& device : without_gil(find_hardware).gpus) names.push_back(device.name);
        return names;
    });
    bind_beams(module);
    bind_studies(module);
    bind_results(module);
}
