# Builds the core without Python, in one VARIANT, and tests it. The top Makefile calls this:
#   make -f tests/native/Makefile VARIANT=address|thread|arm test
#   make -f tests/native/Makefile fuzz-NAME, for each fuzz_NAME.cpp
VARIANT ?= address
HERE := tests/native
ROOT := build/native
OUT := $(ROOT)/$(VARIANT)

COMPILER.address := clang++
FLAGS.address := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fsanitize-coverage=inline-8bit-counters,pc-table -D_GLIBCXX_ASSERTIONS
COMPILER.thread := clang++
FLAGS.thread := -O1 -gline-tables-only -fsanitize=thread
COMPILER.arm := aarch64-linux-gnu-g++
FLAGS.arm := -O1 -static
RUNNER.arm := qemu-aarch64

COMPILE := $(COMPILER.$(VARIANT)) $(FLAGS.$(VARIANT)) -std=c++17 -Wall -Wextra -Werror -pthread \
	-Wno-unknown-warning-option -Wno-dangling-reference -Wno-pass-failed \
	-fno-math-errno -ffp-contract=off
CORE := $(patsubst %.cpp,$(OUT)/%.o,$(shell find csrc -name '*.cpp'))

FUZZ_FLAGS.tokenizer := -dict=$(CURDIR)/$(HERE)/text.dict -max_len=1024 -len_control=10
FUZZ_FLAGS.pairs := -dict=$(CURDIR)/$(HERE)/text.dict -max_len=1024 -len_control=10
FUZZ_FLAGS.texts := -dict=$(CURDIR)/$(HERE)/values.dict -max_len=512 -len_control=0
FUZZ_FLAGS.coverage := -dict=$(CURDIR)/$(HERE)/text.dict -max_len=2048 -len_control=0
FUZZ_FLAGS.languages := -dict=$(CURDIR)/$(HERE)/languages.dict -max_len=256 -len_control=0
FUZZ_FLAGS.same := -dict=$(CURDIR)/$(HERE)/same.dict -max_len=256 -len_control=0
FUZZ_FLAGS.explain := -dict=$(CURDIR)/$(HERE)/same.dict -max_len=256 -len_control=0
FUZZ_FLAGS.values := -dict=$(CURDIR)/$(HERE)/values.dict -max_len=96 -len_control=0
FUZZ_FLAGS.arrays := -max_len=64 -len_control=0

.PHONY: test
.SECONDARY:

test: $(OUT)/kernels_test $(OUT)/models_test
	$(RUNNER.$(VARIANT)) $(OUT)/kernels_test
	$(RUNNER.$(VARIANT)) $(OUT)/models_test $(ROOT)/dumps/*.dump

# Under AddressSanitizer, the fuzz targets also make a short seeded run.
ifeq ($(VARIANT),address)
test: seeded-tokenizer seeded-pairs seeded-texts seeded-coverage seeded-arrays seeded-values
test: seeded-languages seeded-same seeded-explain
endif

seeded-%: $(OUT)/fuzz_%
	@cd $(ROOT) && $(VARIANT)/fuzz_$* $(FUZZ_FLAGS.$*) -seed=1 -runs=2000 -print_funcs=0 \
		>$*.log 2>&1 || { tail -n 80 $*.log; exit 1; }
	@echo "fuzz_$*: a seeded run passes"

fuzz-%: $(OUT)/fuzz_%
	mkdir -p build/fuzz/$*
	cd $(ROOT) && $(VARIANT)/fuzz_$* ../fuzz/$* -artifact_prefix=../fuzz/$*- $(FUZZ_FLAGS.$*) \
		-max_total_time=600 -timeout=60 -print_funcs=0 -print_final_stats=1 $(FUZZ_FLAGS)

$(OUT)/%_test: $(OUT)/$(HERE)/%_test.o $(CORE)
	@$(COMPILE) $^ -o $@

$(OUT)/fuzz_%: $(OUT)/$(HERE)/fuzz_%.o $(CORE)
	@$(COMPILE) -fsanitize=fuzzer $^ -o $@

$(OUT)/%.o: %.cpp $(OUT)/precompiled.hpp.gch
	@mkdir -p $(@D)
	@$(COMPILE) -include $(OUT)/precompiled.hpp -Icsrc -MMD -MP -c $< -o $@

$(OUT)/precompiled.hpp.gch: $(HERE)/precompiled.hpp
	@mkdir -p $(@D)
	@cp $< $(@D)
	@$(COMPILE) -c -x c++-header $(OUT)/precompiled.hpp -o $@

-include $(wildcard $(CORE:.o=.d) $(OUT)/$(HERE)/*.d)
