gpusim_layer(api USES commands)

# Public functions are in api/ and, for policies, in sim/. The linker takes what these need from other layers.
add_library(gpusim_shared SHARED $<TARGET_OBJECTS:gpusim_api> $<TARGET_OBJECTS:gpusim_sim>)
target_link_libraries(gpusim_shared PRIVATE gpusim_api)
set_target_properties(gpusim_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(gpusim_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(gpusim::gpusim ALIAS gpusim_shared)

add_library(gpusim_static STATIC)
get_property(library_layers GLOBAL PROPERTY GPUSIM_LAYERS) # this one, and all before it
foreach(layer IN LISTS library_layers)
  target_sources(gpusim_static PRIVATE $<TARGET_OBJECTS:${layer}>)
  target_compile_options(${layer} PRIVATE "SHELL:-include base/banned.h")
endforeach()
target_link_libraries(gpusim_static INTERFACE yaml yajl z sqlite3 csv pthread m ${CMAKE_DL_LIBS})

foreach(library gpusim_shared gpusim_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gpusim LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
