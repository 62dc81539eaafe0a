#include "io/dicom/codecs.hpp"

#include "core/error.hpp"

#include <charls/charls.h>
#include <openjpeg.h>

#include <algorithm>
#include <cstring>

namespace raydepth::io::dicom {
namespace {

void require_size(std::int64_t width, std::int64_t height, std::int64_t components, const PixelFormat& format) {
    if (width != format.size.x || height != format.size.y || components != 1) {
        throw Error("its compressed image is {}x{} with {} channels, and its header says {}x{} with one", width, height,
                    components, format.size.x, format.size.y);
    }
}

/// Keeps the low bytes of each sample. So the header alone decides the sign, even where a codestream disagrees.
template <class Sample>
void pack(std::span<const Sample> samples, const PixelFormat& format, std::span<std::uint8_t> pixels) {
    const std::size_t pixel_bytes = format.bits_allocated / 8;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const auto bits = static_cast<std::uint32_t>(samples[at]);
        for (std::size_t byte = 0; byte < pixel_bytes; ++byte) pixels[at * pixel_bytes + byte] = bits >> (8 * byte);
    }
}

/// Feeds OpenJPEG from memory.
struct MemoryReader {
    std::span<const std::uint8_t> bytes;
    std::size_t position = 0;

    static OPJ_SIZE_T read(void* out, OPJ_SIZE_T wanted, void* self) {
        auto& reader = *static_cast<MemoryReader*>(self);
        const std::size_t count = std::min(wanted, reader.bytes.size() - reader.position);
        if (count == 0) return static_cast<OPJ_SIZE_T>(-1);
        std::memcpy(out, &reader.bytes[reader.position], count);
        reader.position += count;
        return count;
    }
    static OPJ_BOOL seek(OPJ_OFF_T to, void* self) {
        auto& reader = *static_cast<MemoryReader*>(self);
        if (to < 0 || to > std::ssize(reader.bytes)) return OPJ_FALSE;
        reader.position = to;
        return OPJ_TRUE;
    }
    static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
        return seek(static_cast<OPJ_OFF_T>(static_cast<MemoryReader*>(self)->position) + count, self) == OPJ_TRUE
                   ? count
                   : -1;
    }
};

} // namespace

void decode_jpeg_ls(std::span<const std::uint8_t> stream, const PixelFormat& format,
                    std::span<std::uint8_t> pixels) try {
    const charls::jpegls_decoder decoder(stream.data(), stream.size());
    require_size(decoder.frame_info().width, decoder.frame_info().height, decoder.frame_info().component_count, format);
    if (decoder.destination_size() == pixels.size()) {
        decoder.decode(pixels.data(), pixels.size());
    } else if (decoder.frame_info().bits_per_sample <= 8) {
        pack<std::uint8_t>(decoder.decode<std::vector<std::uint8_t>>(), format, pixels);
    } else {
        throw Error("its JPEG-LS data has {} bits a pixel, and its header says {}",
                    decoder.frame_info().bits_per_sample, format.bits_allocated);
    }
} catch (const charls::jpegls_error& error) {
    throw Error("its JPEG-LS data cannot be decoded ({})", error.what());
}

void decode_jpeg_2000(std::span<const std::uint8_t> stream, const PixelFormat& format, std::span<std::uint8_t> pixels) {
    MemoryReader reader{stream};
    const Owned<opj_stream_t, opj_stream_destroy> input(opj_stream_create(1 << 16, OPJ_TRUE));
    opj_stream_set_user_data(input.get(), &reader, nullptr);
    opj_stream_set_user_data_length(input.get(), stream.size());
    opj_stream_set_read_function(input.get(), MemoryReader::read);
    opj_stream_set_seek_function(input.get(), MemoryReader::seek);
    opj_stream_set_skip_function(input.get(), MemoryReader::skip);

    // The standard asks for a bare codestream, but some writers store a whole JP2 file.
    const bool is_bare = !stream.empty() && stream[0] == 0xFF;
    const Owned<opj_codec_t, opj_destroy_codec> codec(opj_create_decompress(is_bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* started = nullptr;
    const bool has_header = opj_setup_decoder(codec.get(), &parameters) == OPJ_TRUE &&
                            opj_read_header(input.get(), codec.get(), &started) == OPJ_TRUE;
    const Owned<opj_image_t, opj_image_destroy> image(started);
    if (has_header) require_size(image->comps[0].w, image->comps[0].h, image->numcomps, format);
    if (!has_header || opj_decode(codec.get(), input.get(), image.get()) != OPJ_TRUE ||
        image->comps[0].data == nullptr) {
        throw Error("its JPEG 2000 data cannot be decoded");
    }
    pack<OPJ_INT32>({image->comps[0].data, format.pixel_count()}, format, pixels);
}

} // namespace raydepth::io::dicom
