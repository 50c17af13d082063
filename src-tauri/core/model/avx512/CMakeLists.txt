# llama.cpp's own CPU backend once more, for processors with AVX-512, as a module that needs none of Belay's symbols.
cmake_minimum_required(VERSION 3.14)
project(avx512 C CXX)

# The two builds must be of the same sources.
load_cache("${LLAMA_BUILD}" READ_WITH_PREFIX llama_ CMAKE_HOME_DIRECTORY)

set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(GGML_NATIVE OFF CACHE BOOL "")
foreach(option LLAMAFILE SSE42 AVX AVX2 BMI2 F16C FMA AVX512 AVX512_VNNI)
    set(GGML_${option} ON CACHE BOOL "")
endforeach()
add_subdirectory("${llama_CMAKE_HOME_DIRECTORY}/ggml" ggml EXCLUDE_FROM_ALL)
target_compile_definitions(ggml-cpu PRIVATE GGML_BACKEND_DL)

file(TOUCH "${CMAKE_BINARY_DIR}/empty.cpp")
add_library(avx512 MODULE "${CMAKE_BINARY_DIR}/empty.cpp")
target_link_libraries(avx512 PRIVATE ggml-cpu)
target_link_options(avx512 PRIVATE -s LINKER:--undefined=ggml_backend_init,-Bsymbolic,--no-undefined)
install(TARGETS avx512 DESTINATION .)
