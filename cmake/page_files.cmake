# Puts the workbench's page into the program, so that it serves nothing from the disk.
file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/web/page/*.html ${PROJECT_SOURCE_DIR}/src/web/page/*.css
     ${PROJECT_SOURCE_DIR}/src/web/page/*.js ${PROJECT_SOURCE_DIR}/src/web/page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(page_entries "")
foreach(page_file ${page_files})
  get_filename_component(page_name ${page_file} NAME)
  file(READ ${page_file} page_text)
  string(APPEND page_entries "{\"${page_name}\", R\"page(${page_text})page\"},\n")
endforeach()
set(page_source ${PROJECT_BINARY_DIR}/generated/page_files.cpp)
file(CONFIGURE OUTPUT ${page_source} @ONLY CONTENT "#include \"web/page_files.hpp\"
std::map<std::string, std::string> fabricsim::page_files() { return {@page_entries@}; }
")
target_sources(web PRIVATE ${page_source})
set_source_files_properties(${page_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
