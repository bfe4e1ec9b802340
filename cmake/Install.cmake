# `cmake --install`, and CPack's Debian package and tarball. cilc finds its parts from its own executable, so the
# layout is the same under every prefix, and an installation can be moved.

install(TARGETS cilc RUNTIME DESTINATION bin)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/share" DESTINATION .)

set(doc share/doc/cilc)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc})
install(DIRECTORY docs examples DESTINATION ${doc} REGEX "/examples/.*/(bin|obj|build)$" EXCLUDE)

# Where Debian looks for the terms of everything in a package.
file(READ LICENSE CILC_LICENSE)
file(READ "${CILC_FRAMEWORK_DIR}/LICENSE.TXT" CILC_FRAMEWORK_LICENSE)
configure_file(cmake/copyright.in generated/copyright @ONLY NEWLINE_STYLE UNIX)
install(FILES "${PROJECT_BINARY_DIR}/generated/copyright" DESTINATION ${doc})

# Whatever the builder's umask, every user must be able to reach the files.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The cilc project" CACHE STRING "Who maintains the packages")
set(CPACK_PACKAGE_DESCRIPTION "cilc compiles an unmodified .NET program into one Linux x86-64 file that runs with
no .NET on the machine. It brings its own copy of the .NET ${CILC_FRAMEWORK_VERSION} class library.")
set(CPACK_PACKAGE_FILE_NAME cilc-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lld-${CILC_LLVM_VERSION}, llvm-${CILC_LLVM_VERSION}, libc6-dev, libgcc-12-dev | libgcc-14-dev")
# Compiled programs load these when they use cultures or cryptography.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libicu72 | libicu76, libssl3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, libicu-dev, libssl-dev, g++")

include(CPack)
