# Restores the pinned framework through NuGet's usual cache, and puts its IL and native shims in the support folder.

# The overlay depends on CoreLib's private members, so this is one exact version.
set(CILC_FRAMEWORK_VERSION 10.0.12)
string(REGEX MATCH "^[0-9]+" CILC_FRAMEWORK_MAJOR ${CILC_FRAMEWORK_VERSION})

find_program(DOTNET dotnet HINTS ENV DOTNET_ROOT DOC "The dotnet command of a .NET 10 SDK" REQUIRED)
cilc_capture(sdks "${DOTNET}" --list-sdks)
if(NOT "\n${sdks}" MATCHES ".*\n(${CILC_FRAMEWORK_MAJOR}\\.[^ ]+) \\[([^\n]+)\\]")
    message(FATAL_ERROR "${DOTNET} has no .NET ${CILC_FRAMEWORK_MAJOR} SDK; scripts/build installs one")
endif()
set(CILC_CSC "${CMAKE_MATCH_2}/${CMAKE_MATCH_1}/Roslyn/bincore/csc.dll")

set(il_package microsoft.netcore.app.runtime.linux-x64/${CILC_FRAMEWORK_VERSION})
set(shim_package microsoft.netcore.app.runtime.nativeaot.linux-x64/${CILC_FRAMEWORK_VERSION})

if(NOT EXISTS "${CILC_PACKAGES_DIR}/${il_package}" OR NOT EXISTS "${CILC_PACKAGES_DIR}/${shim_package}")
    message(STATUS "Restoring the .NET ${CILC_FRAMEWORK_VERSION} framework")
    set(project "${PROJECT_BINARY_DIR}/restore/framework.csproj")
    configure_file(cmake/framework.csproj.in "${project}" @ONLY)
    set(dotnet "${CMAKE_COMMAND}" -E env DOTNET_NOLOGO=1 MSBUILDDISABLENODEREUSE=1 "${DOTNET}")
    cilc_capture(log ${dotnet} restore "${project}")
    cilc_capture(packages ${dotnet} msbuild "${project}" -getProperty:NuGetPackageRoot)
    set(CILC_PACKAGES_DIR "${packages}" CACHE PATH "NuGet's folder of packages" FORCE)
endif()

set(il_folder "${CILC_PACKAGES_DIR}/${il_package}/runtimes/linux-x64/lib/net${CILC_FRAMEWORK_MAJOR}.0")
file(GLOB assemblies "${il_folder}/*.dll")
file(COPY ${assemblies} "${il_folder}/Microsoft.NETCore.App.deps.json" "${CILC_PACKAGES_DIR}/${il_package}/LICENSE.TXT"
          "${CILC_PACKAGES_DIR}/${il_package}/THIRD-PARTY-NOTICES.TXT"
     DESTINATION "${CILC_FRAMEWORK_DIR}" NO_SOURCE_PERMISSIONS)

set(shims
    libSystem.Native.a libSystem.Globalization.Native.a libSystem.IO.Compression.Native.a
    libSystem.Net.Security.Native.a libSystem.Security.Cryptography.Native.OpenSsl.a
    libz.a libbrotlienc.a libbrotlidec.a libbrotlicommon.a libaotminipal.a)
list(TRANSFORM shims PREPEND "${CILC_PACKAGES_DIR}/${shim_package}/runtimes/linux-x64/native/" OUTPUT_VARIABLE paths)
file(COPY ${paths} DESTINATION "${CILC_SUPPORT_DIR}" NO_SOURCE_PERMISSIONS)

list(JOIN shims " " CILC_SHIMS)
# cilc finds the system's libraries itself, so only the script for cc names one.
configure_file(cmake/libcilc.a.in "${CILC_SUPPORT_DIR}/archives.ld" @ONLY)
set(CILC_SYSTEM_LIBRARIES "AS_NEEDED(-lm)")
configure_file(cmake/libcilc.a.in "${CILC_SUPPORT_DIR}/libcilc.a" @ONLY)
