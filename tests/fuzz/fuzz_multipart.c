/* The input is a Content-Type, a line feed and a body. However the body is cut, the parser must say the same. */
#include "fuzz.h"
#include "multipart_transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *line_end = memchr(text, '\n', size);
    if (!line_end) return 0;
    char *content_type = strndup(text, (size_t)(line_end - text));
    REQUIRE(content_type);
    size -= (size_t)(line_end + 1 - text);
    transcript whole = transcribe(content_type, line_end + 1, size, size, 1);
    transcript cut = transcribe(content_type, line_end + 1, size, 1, 1 + size % 7);
    REQUIRE(whole.ok == cut.ok);
    if (whole.ok)
        REQUIRE(whole.size == cut.size && memcmp(whole.text, cut.text, cut.size) == 0);
    else
        REQUIRE(whole.problem.kind == FBD_MALFORMED && whole.problem.detail[0]);
    free(whole.text);
    free(cut.text);
    free(content_type);
    return 0;
}
