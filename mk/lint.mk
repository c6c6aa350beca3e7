# Formatters and linters. `make tidy/lib/bake.c` runs clang-tidy on one file; `make format` rewrites the C files.

C_FILES = $(shell find cli lib server tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)
LIB_FILES = $(filter lib/%,$(C_FILES))
# The build with warnings as errors. .ci/run names its own, which it has made with WERROR=1.
LINT_BUILD ?= $(BUILD)/lint
TIDY_TARGETS = $(addprefix tidy/,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-format lint-python lint-js lint-tidy format
.PHONY: lint-includes lint-headers lint-errors

lint:
	@scripts/install-packages build test lint
	@$(SUBMAKE) lint-includes lint-headers lint-errors lint-format lint-python lint-js
	@$(SUBMAKE) test-programs BUILD=$(LINT_BUILD) WERROR=1
	@$(SUBMAKE) lint-tidy BUILD=$(LINT_BUILD)

lint-includes:
	$(PYTHON) scripts/check-includes

# All the library's headers in one file, so that no name is defined twice.
lint-headers:
	@printf '#include "%s"\n' $(sort $(filter %.h,$(LIB_FILES))) | \
	    $(CC) $(BASE_CFLAGS) $(LIB_CFLAGS) $(KERNEL_CFLAGS_scalar) -Werror -fsyntax-only -x c -

FAILURES = UNREADABLE|INVALID|BAD_FONT|MISSING|NO_ROOM|LIMIT|TOO_LARGE|NO_MEMORY|CANCELLED|INTERNAL
lint-errors:
	@! grep -HnE '(return|[?:]| =) FB_($(FAILURES))\b' $(LIB_FILES) | grep -v 'fb_fail(' || \
	    { echo 'Make each code with fb_fail, as lib/base/error.h says.'; exit 1; }

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-python:
	$(PYTHON) -m flake8

lint-js: $(NODE_MODULES)
	node_modules/.bin/eslint
	node_modules/.bin/tsc
	@mkdir -p build/types
	scripts/make-types > build/types/schema.d.ts
	node_modules/.bin/tsc --project npm

lint-tidy: $(TIDY_TARGETS)

tidy/lib/field/simd/%: TIDY_CFLAGS = $(KERNEL_CFLAGS_$(lastword $(KERNEL_SETS)))
tidy/%:
	@echo '  TIDY $*'
	@report=$$(clang-tidy --quiet $* -- $(BASE_CFLAGS) $(TEST_CFLAGS) $(TIDY_CFLAGS) 2>&1) || { echo "$$report"; exit 1; }

format:
	clang-format -i $(C_FILES)
