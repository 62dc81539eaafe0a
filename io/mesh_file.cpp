#include "io/mesh_file.hpp"

#include "core/error.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"

#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

#include <cstring>
#include <vector>

namespace raydepth::io {
namespace {

/// Writes a record of `record_bytes` for each triangle. `fill` finds it zeroed.
template <class Fill>
void write_records(OutputFile& file, const Mesh& mesh, std::size_t record_bytes, Fill fill) {
    constexpr std::size_t batch = 1 << 15;
    std::vector<std::byte> bytes;
    for (std::size_t first = 0; first < mesh.triangles.size(); first += batch) {
        const std::size_t count = std::min(batch, mesh.triangles.size() - first);
        bytes.resize(count * record_bytes);
        tbb::parallel_for(std::size_t{0}, count,
                          [&](std::size_t at) { fill(mesh.triangles[first + at], &bytes[at * record_bytes]); });
        file.write(bytes);
    }
}

// 3D Slicer looks for "SPACE=LPS" in the header of either format.

void write_stl(OutputFile& file, const Mesh& mesh, const std::string& options) {
    constexpr std::size_t header_bytes = 80;
    std::string header = "raydepth " RAYDEPTH_VERSION " SPACE=LPS mm " + options;
    // Half of an option would be a wrong one.
    while (header.size() > header_bytes) header.resize(header.rfind(" --"));
    header.resize(header_bytes, ' ');
    file.write(header);
    const auto count = static_cast<std::uint32_t>(mesh.triangles.size());
    file.write(std::as_bytes(std::span(&count, 1)));
    write_records(file, mesh, 50, [&](const Triangle& triangle, std::byte* record) {
        std::array<Float3, 4> vectors{
            {{}, mesh.vertices_mm[triangle[0]], mesh.vertices_mm[triangle[1]], mesh.vertices_mm[triangle[2]]}};
        const glm::dvec3 first = widened(vectors[1]);
        const glm::dvec3 normal = glm::cross(widened(vectors[2]) - first, widened(vectors[3]) - first);
        vectors[0] = narrowed(normal / std::max(glm::length(normal), 1e-300));
        std::memcpy(record, vectors.data(), sizeof(vectors));
    });
}

void write_ply(OutputFile& file, const Mesh& mesh, const std::string& options) {
    file.write(fmt::format("ply\nformat binary_little_endian 1.0\ncomment SPACE=LPS\ncomment raydepth_version {}\n"
                           "comment raydepth_units mm\ncomment raydepth_options {}\n"
                           "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                           "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                           RAYDEPTH_VERSION, options, mesh.vertices_mm.size(), mesh.triangles.size()));
    file.write(std::as_bytes(mesh.vertices_mm.span()));
    write_records(file, mesh, 1 + sizeof(Triangle), [](const Triangle& triangle, std::byte* record) {
        record[0] = std::byte{3};
        std::memcpy(record + 1, triangle.data(), sizeof(triangle));
    });
}

} // namespace

void check_mesh_path(const std::filesystem::path& path) {
    if (!has_extension(path, ".stl") && !has_extension(path, ".ply"))
        throw UsageError("{}: the name must end in .stl or .ply", path.string());
    OutputFile::check_writable(path);
}

void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const std::string& options) {
    OutputFile file(path);
    (has_extension(path, ".stl") ? write_stl : write_ply)(file, mesh, printable(options));
    file.commit();
}

} // namespace raydepth::io
