#pragma once

#include "core/mesh.hpp"

#include <filesystem>
#include <string>

namespace raydepth::io {

/// Throws unless `path` ends in .stl or .ply and can be written, so that this is known before the work is done.
void check_mesh_path(const std::filesystem::path& path);

/// Binary STL or PLY. `options` are those that reproduce the mesh. An STL has room for few of them.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const std::string& options);

} // namespace raydepth::io
