cmake_minimum_required(VERSION 3.21)
project(examples LANGUAGES C)

find_package(cilc REQUIRED)

cilc_add_executable(linecount ../tool/linecount.csproj)

cilc_add_library(statistics ../library/Statistics/Statistics.csproj)
add_executable(median ../library/main.c)
target_link_libraries(median PRIVATE statistics)
