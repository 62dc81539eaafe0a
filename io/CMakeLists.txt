find_package(charls REQUIRED)
find_package(DCMTK REQUIRED CONFIG)
find_package(Freetype REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKNIFTI)
find_package(OpenJPEG REQUIRED CONFIG)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED MODULE)
find_package(ZLIB REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_file(RAYDEPTH_FONT Roboto-Regular.ttf PATH_SUFFIXES fonts REQUIRED DOC "The TrueType font to embed")

# The tests write their inputs with these too.
add_library(raydepth_file_libraries INTERFACE)
# ITK has an old openjpeg.h of its own, so the real one must come first.
target_include_directories(raydepth_file_libraries SYSTEM INTERFACE ${OPENJPEG_INCLUDE_DIRS} ${ITK_INCLUDE_DIRS})
target_link_libraries(raydepth_file_libraries INTERFACE
  charls DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::oficonv Freetype::Freetype ${ITK_LIBRARIES} openjp2 PNG::PNG TIFF::TIFF ZLIB::ZLIB
  ${ZIP_LIBRARY})

add_library(raydepth_io STATIC
  byte_stream.cpp calibration_file.cpp geometry_file.cpp input.cpp mask_file.cpp mesh_file.cpp metaimage.cpp nifti.cpp
  nrrd.cpp output_file.cpp raw.cpp scalars.cpp stored_voxels.cpp text.cpp text_file.cpp text_header.cpp
  dicom/codecs.cpp dicom/dicom.cpp dicom/files.cpp dicom/header.cpp dicom/pixels.cpp dicom/placement.cpp
  dicom/rt_files.cpp dicom/rt_plan.cpp dicom/rt_structures.cpp dicom/stacks.cpp dicom/tags.cpp
  maps/maps.cpp maps/picture.cpp maps/plain_formats.cpp maps/png.cpp maps/tiff.cpp)
target_link_libraries(raydepth_io PUBLIC raydepth_core nlohmann_json::nlohmann_json PRIVATE raydepth_file_libraries)
raydepth_embed(raydepth_io font ${RAYDEPTH_FONT})
