# The command's libraries as WebAssembly, from the sources that scripts/get-sources unpacked in $(SOURCES).
# No configure script runs. Debian's installed headers already hold the options that Debian built with, such as
# FreeType's ftoption.h and libpng's pnglibconf.h, and only the files that the command reaches are compiled.

FLAGS = -O2 -ffp-contract=off -DNDEBUG -w -MMD -I$(OUT)/include
VPATH = $(SOURCES)
OBJECTS = $(patsubst %,$(OUT)/obj/%.o,$(foreach library,$(LIBRARIES),$(addprefix $(library)/,$($(library)))))
in = $(patsubst $(SOURCES)/$1/%,%,$(wildcard $(addprefix $(SOURCES)/$1/,$2)))

# HarfBuzz takes longest, so it starts first.
LIBRARIES = harfbuzz freetype graphite2 fribidi icu libyaml jansson expat libpng1.6 libdeflate brotli

harfbuzz = src/harfbuzz.cc
$(OUT)/obj/harfbuzz/%: OWN = -Os -DHAVE_PTHREAD -DHAVE_GRAPHITE2 -DGRAPHITE2_STATIC \
	$(addprefix -DHB_NO_,BUFFER_SERIALIZE BUFFER_MESSAGE BUFFER_VERIFY MATH META DRAW OPEN)

# HarfBuzz hands fonts with Graphite tables, such as Padauk, to this.
graphite2 = $(filter-out src/call_machine.cpp src/json.cpp,$(call in,graphite2,src/*.cpp))
$(OUT)/obj/graphite2/%: OWN = -Os -DGRAPHITE2_STATIC -DGRAPHITE2_NTRACING -DGRAPHITE2_NFILEFACE \
	-I$(SOURCES)/graphite2/src

# FreeType carries zlib's inflating half, which is all that it and libpng need of zlib here.
ZLIB = $(SOURCES)/freetype/src/gzip
freetype = $(patsubst %,src/%.c,$(addprefix base/ft,base init system debug bbox bdf bitmap glyph mm synth winfnt) \
	truetype/truetype type1/type1 cff/cff cid/type1cid pfr/pfr type42/type42 winfonts/winfnt pcf/pcf bdf/bdf sfnt/sfnt \
	autofit/autofit pshinter/pshinter smooth/smooth raster/raster svg/svg sdf/sdf lzw/ftlzw psaux/psaux psnames/psnames \
	$(addprefix gzip/,ftgzip adler32 crc32 inffast inflate inftrees zutil))
$(OUT)/obj/freetype/%: OWN = -DFT2_BUILD_LIBRARY -I$(OUT)/include/freetype2 -I$(SOURCES)/freetype/include -I$(ZLIB)
$(OUT)/obj/freetype/src/gzip/inf%: OWN = -Dft_memcpy=memcpy
# The rasteriser cuts curves in one way for x86-64 and 64-bit ARM, and otherwise in another, which rounds differently.
$(OUT)/obj/freetype/src/smooth/%: OWN += -D_M_ARM64

fribidi = $(filter-out lib/fribidi-char-sets% lib/fribidi-deprecated.c,$(call in,fribidi,lib/*.c))
$(OUT)/obj/fribidi/%: OWN = -I$(OUT)/include/fribidi -I$(SOURCES)/fribidi/lib -DHAVE_STRINGIZE -DHAVE_STDLIB_H \
	-DHAVE_STRING_H -DHAVE_STRINGS_H -DSTDC_HEADERS

# The files of libicuuc that lib/unicode reaches. Their data is a file of its own, which scripts/filter-icu-data writes.
icu = source/stubdata/stubdata.cpp $(patsubst %,source/common/%.cpp,appendable bmpset brkeng brkiter \
	bytesinkutil bytestream bytestrie characterproperties chariter charstr cmemory cstring dictbe dictionarydata \
	edits emojiprops errorcode loadednormalizer2impl localebuilder locavailable locbased locdispnames locid \
	loclikely locmap locresdata locutil lstmbe normalizer2 normalizer2impl parsepos patternprops propname putil rbbi \
	rbbi_cache rbbidata rbbinode rbbirb rbbiscan rbbisetb rbbistbl rbbitblb resbund resource ruleiter schriter \
	stringpiece stringtriebuilder uarrsort ubidi_props ubrk ucase uchar ucharstrie ucharstriebuilder \
	ucharstrieiterator uchriter ucln_cmn ucmndata ucnv ucnv2022 ucnv_bld ucnv_cb ucnv_cnv ucnv_ct ucnv_err ucnv_ext \
	ucnv_io ucnv_lmb ucnv_u16 ucnv_u32 ucnv_u7 ucnv_u8 ucnvbocu ucnvhz ucnvisci ucnvlat1 ucnvmbcs ucnvscsu ucptrie \
	udata udatamem udataswp uenum uhash uinvchar uloc uloc_keytype uloc_tag umapfile umath umutablecptrie umutex \
	unames unifilt unifunct uniset uniset_props unisetspan unistr unistr_case uobject uprops uresbund uresdata \
	uscript_props usetiter ustack ustr_cnv ustrcase ustrenum ustrfmt ustring ustrtrns utext utf_impl util utrace \
	utrie2 utypes uvector uvectr32)
$(OUT)/obj/icu/%: OWN = -Os -frtti -DU_COMMON_IMPLEMENTATION -DU_STATIC_IMPLEMENTATION -DU_ENABLE_DYLOAD=0 \
	$(patsubst %,-DUCONFIG_NO_%=1,FILE_IO SERVICE FILTERED_BREAK_ITERATION) -iquote $(SOURCES)/icu/source/common

libyaml = $(addprefix src/,api.c loader.c parser.c reader.c scanner.c)
$(OUT)/obj/libyaml/%: OWN = -DYAML_VERSION_STRING='""' $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH)

jansson = $(call in,jansson,src/*.c)
$(OUT)/obj/jansson/%: OWN = -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS -DHAVE_SCHED_H -DHAVE_SCHED_YIELD \
	-DHAVE_GETTIMEOFDAY -DHAVE_SYS_TIME_H

expat = $(addprefix expat/lib/xml,parse.c role.c tok.c)
$(OUT)/obj/expat/%: OWN = -DBYTEORDER=1234 -DXML_CONTEXT_BYTES=1024 -DXML_DTD -DXML_NS -DXML_GE -DXML_POOR_ENTROPY

libpng1.6 = $(patsubst %,png%.c,error get mem read rio rtran rutil set trans wutil) png.c
$(OUT)/obj/libpng1.6/%: OWN = -I$(ZLIB)

libdeflate = $(call in,libdeflate,lib/*.c)
brotli = $(call in,brotli,c/common/*.c c/dec/*.c)

$(OUT)/libraries.a: $(OBJECTS)
	@rm -f $@; emar rcs $@ $^

-include $(OBJECTS:.o=.d)

$(OUT)/obj/%.c.o: %.c
	@mkdir -p $(@D); $(CC) $(FLAGS) $(OWN) -c $< -o $@

CXX_FLAGS = -fno-exceptions -fno-rtti -fno-threadsafe-statics
$(OUT)/obj/%.cc.o: %.cc
	@mkdir -p $(@D); $(CC) $(FLAGS) $(CXX_FLAGS) $(OWN) -c $< -o $@
$(OUT)/obj/%.cpp.o: %.cpp
	@mkdir -p $(@D); $(CC) $(FLAGS) $(CXX_FLAGS) $(OWN) -c $< -o $@
