# The Debian package, which `cpack` makes of a build.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The nebench authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "benchmark for node-embedding methods")
set(CPACK_PACKAGE_DESCRIPTION "nebench gives every method the same graphs and splits, scores them with the
same evaluators, and ends in a statistical verdict. Methods are plugins in C++,
C or Python. This package is built for the processor type \"${NEBENCH_ARCH}\".")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For downloads, for figures, for methods in Python, and for methods in C++ or C.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
       ca-certificates
       "gnuplot-nox | gnuplot" fonts-dejavu-core
       python3-scipy
       g++ cmake make pkg-config libboost-dev libeigen3-dev libhwy-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, slurm-client")
include(CPack)
