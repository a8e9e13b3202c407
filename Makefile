# Short ways to the usual jobs. CMake does the building; see docs/development.md.

BUILD ?= build
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 20
PREFIX ?= /usr/local
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
NEBENCH = $(BUILD)/bin/nebench

.PHONY: all demo install package test sanitize fuzz bench docs lint format clean

all: $(BUILD)/build.ninja
	cmake --build $(BUILD) --target nebench plugins

demo: all
	$(NEBENCH) run experiments/quickstart.yaml --out $(BUILD)/quickstart

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

# A package must run on other machines, so it has a build of its own.
package:
	scripts/install-packages package
	$(MAKE) all BUILD=$(BUILD)/package CMAKE_FLAGS="-DNEBENCH_ARCH=x86-64-v3 -DNEBENCH_TESTS=OFF $(CMAKE_FLAGS)"
	cpack --config $(BUILD)/package/CPackConfig.cmake -B $(BUILD)

test: $(BUILD)/build.ninja
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(shell nproc)

# This leaves out the tests whose time goes into other programs, or into the methods' own fits.
# Beyond -Og, the sanitizers make GCC ten times slower on the SIMD kernels.
sanitize:
	$(MAKE) test BUILD=$(BUILD)/sanitize CMAKE_FLAGS="$(CMAKE_FLAGS) \
	  -DCMAKE_C_FLAGS='$(SANITIZERS)' -DCMAKE_CXX_FLAGS='$(SANITIZERS)' \
	  -DCMAKE_CXX_FLAGS_RELEASE=-Og -DNEBENCH_COLD_FLAGS=-Og \
	  -DNEBENCH_WITHOUT_SUITES='bridges;browser;clang;datasets;install;latex;package;plugins;tutorial' \
	  -DNEBENCH_TEST_FLAGS=--test-case-exclude=every?shipped?method?passes"

fuzz:
	scripts/install-packages checks
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(TARGET)

bench: all
	scripts/install-packages python
	PYTHONPATH=tests python3 -B -m bench --build $(BUILD) $(ROW)

docs: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" scripts/doc-tables docs/methods/*.md docs/protocol.md

# clang-tidy cannot read GCC's precompiled headers, so it has a configuration without them.
lint: $(BUILD)/build.ninja
	cmake -S . -B $(BUILD)/lint -G Ninja $(CMAKE_FLAGS) -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
	scripts/lint $(BUILD)

format:
	scripts/lint $(BUILD) --fix-format

clean:
	rm -rf $(BUILD)

$(BUILD)/build.ninja: scripts/install-packages
	scripts/install-packages build
	cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)
	@touch $@
