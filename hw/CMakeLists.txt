find_package(CUDAToolkit 12.5 QUIET)
if(NOT TARGET CUDA::nvrtc)
  message(STATUS "No CUDA Toolkit 12.5 or later with NVRTC: gpusim-hw is left out")
  return()
endif()
find_package(Threads REQUIRED)

# CUDA::nvrtc would link the driver too, which gpusim-hw loads itself.
add_library(gpusim_nvrtc INTERFACE)
target_include_directories(gpusim_nvrtc SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpusim_nvrtc INTERFACE ${CUDA_nvrtc_LIBRARY})

file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
gpusim_embed(gs_kernel_files embedded_kernels ${kernel_files})
gpusim_layer(hw USES io SOURCES ${embedded_kernels} EXCLUDE main.c
             LINKS gpusim_nvrtc Threads::Threads ${CMAKE_DL_LIBS})

# CUPTI is loaded only for a kernel's own code, so that the rest runs without it.
if(CUDA_cupti_LIBRARY)
  get_filename_component(cupti_folder ${CUDA_cupti_LIBRARY} DIRECTORY)
  target_include_directories(gpusim_hw SYSTEM PUBLIC ${CUDAToolkit_CUPTI_INCLUDE_DIR})
  set(GPUSIM_CUPTI_NAME libcupti.so.${CUDAToolkit_VERSION_MAJOR} CACHE INTERNAL "")
  target_compile_definitions(gpusim_hw PRIVATE GS_CUPTI_FOLDER="${cupti_folder}" GS_CUPTI_NAME="${GPUSIM_CUPTI_NAME}")
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
  add_executable(gpusim-hw main.c)
  target_compile_options(gpusim-hw PRIVATE ${GPUSIM_WARNINGS})
  target_link_libraries(gpusim-hw PRIVATE gpusim_hw)
  target_link_options(gpusim-hw PRIVATE -Wl,--as-needed)
  set_target_properties(gpusim-hw PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
