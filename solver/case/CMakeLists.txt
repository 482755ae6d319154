# The canned cases are compiled in, so the program needs no data files at run time.
file(GLOB case_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cases/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${case_files})
set(canned_texts "")
foreach(file IN LISTS case_files)
  cmake_path(GET file STEM LAST_ONLY name)
  file(READ "${file}" text)
  string(APPEND canned_texts "\n{\"${name}\", R\"canned(${text})canned\"},")
endforeach()
configure_file(canned.cpp.in canned.cpp @ONLY)

slabflow_library(
  case
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/canned.cpp"
          document.cpp
          doubts.cpp
          doubts_sources.cpp
          fields.cpp
          formula.cpp
          function.cpp
          interval.cpp
          notes.cpp
          overrides.cpp
          reader.cpp
          schema.cpp
          schema_forcing.cpp
          schema_function.cpp
          schema_initial.cpp
          schema_output.cpp
          section.cpp
          sounding.cpp
          sounding_rows.cpp
          survey.cpp
          text.cpp
          toml_parser.cpp
          vocabulary.cpp
  LINK slabflow::mesh
  PRIVATE_LINK tomlplusplus::tomlplusplus muparser::muparser)
# Reading takes milliseconds; optimising it further would only lengthen the build.
target_compile_options(slabflow_case PRIVATE $<$<CONFIG:Release>:-O1>)
