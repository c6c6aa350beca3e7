#include "multipart_transcript.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TYPE "multipart/form-data; boundary=B"
#define START "--B\r\nContent-Disposition: form-data; "
#define CLOSE "\r\n--B--\r\n"
#define PART(parameters, content) START parameters "\r\n\r\n" content CLOSE
#define ENCODED(encoding, content) PART("name=a\r\nContent-Transfer-Encoding: " encoding, content)
#define MIXED(boundary) "Content-Type: multipart/mixed; boundary=" boundary

typedef struct example {
    const char *type, *body, *expected;
} example;

static const example accepted[] = {
    {"Multipart/Form-Data;charset=UTF-8; BOUNDARY = B (why) ; x=y", PART("name=a", "1"), "<a||>1;"},
    {"multipart/form-data; x=\"boundary=no\"; boundary=\"a b:(c)\"",
     "--a b:(c)\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--a b:(c)--", "<a||>1;"},
    {TYPE, "about --B and\r\n--Bx\r\n" PART("name=a", "1") "epilogue\r\n--B\r\n", "<a||>1;"},
    {TYPE, "\xef\xbb\xbf" PART("name=a", "1"), "<a||>1;"},
    {TYPE, "--B \t\r\ncontent-DISPOSITION:form-data;\r\n\tNAME=\"a\";\r\n filename=f\r\n\r\n1\r\n--B-- \r\n",
     "<a|f|>1;"},
    {TYPE, "--B\nContent-Disposition: form-data; name=a\n\n1" CLOSE, "<a||>1;"},
    {TYPE, START "name=a\r\n\r\n" START "name=b\r\n\r\n\r\n" PART("name=c", "\r\n"), "<a||>;<b||>;<c||>\r\n;"},
    {TYPE, PART("name=a", "--\r\n--Bx\r\n--B-x\n--B\r\n\r\r\n-"), "<a||>--\r\n--Bx\r\n--B-x\n--B\r\n\r\r\n-;"},
    {TYPE, PART("filename=\"x; name=b\"; name=\"\\a\"", ""), "<a|x; name=b|>;"},
    {TYPE, PART("name=a; filename=fr (1).json", ""), "<a|fr (1).json|>;"},
    {TYPE, PART("name=a; filename=\"q\\\"\\\\.json\"", ""), "<a|q\"\\.json|>;"},
    {TYPE, PART("name=a; filename=\"C:\\dir\\\"", ""), "<a|C:\\dir\\|>;"},
    {TYPE, PART("name=a; filename=\"%22%C3%A9 5%o%00%2Ejson\"", ""), "<a|\"é 5%o%00.json|>;"},
    {TYPE, PART("name=a; filename*=UTF-8'fr'%C3%A9%2541; filename=e", ""), "<a|é%41|>;"},
    {TYPE, PART("name=a; filename*=iso-8859-1''%E9%A3", ""), "<a|é£|>;"},
    {TYPE, PART("name=a; filename*0*=utf-8''%C3; filename*1*=%A9; filename*2=\".json\"", ""), "<a|é.json|>;"},
    {TYPE, PART("name=a; filename=\"=?utf-8?B?w6k=?= =?utf-8?q?_=C3=A9.json?=\"", ""), "<a|é é.json|>;"},
    {TYPE, PART("name=a\r\nX-Other: y\r\nContent-Type: text/plain; charset=\"utf-8\"", "1"), "<a||utf-8>1;"},
    {TYPE, ENCODED("Binary", "=41"), "<a||>=41;"},
    {TYPE, ENCODED("BASE64", "Zm9v\r\nYg==\r\n"), "<a||>foob;"},
    {TYPE, ENCODED("quoted-printable", "=C3=a9= \r\nx\r\ny="), "<a||>éx\r\ny;"},
    {TYPE,
     PART("name=a\r\n" MIXED("BB"),
          "--BB\r\nContent-Disposition: file; filename=f\r\n\r\n1\r\n--BB\r\n\r\n2\r\n--BB--"),
     "<a|f|>1;<a||>2;"},
};

/* Here `expected` is part of the reason. */
static const example rejected[] = {
    {"multipart/form-data", PART("name=a", "1"), "needs a boundary"},
    {"multipart/form-data; charset=utf-8, boundary=B", PART("name=a", "1"), "needs a boundary"},
    {"multipart/form-data; boundary*=''B%0D%0A", PART("name=a", "1"), "without line breaks"},
    {"multipart/form-data; boundary=C", PART("name=a", "1"), "no part that starts"},
    {TYPE "; boundary=C", PART("name=a", "1"), "given twice"},
    {TYPE, START "name=a\r\n\r\n1\r\n--B\r\n", "truncated"},
    {TYPE, PART("name=a", "1\r\n--B x"), "text after a boundary"},
    {TYPE, PART("name=a", "1\r\n--B--x"), "text after a boundary"},
    {TYPE, START "name=a\r\n{\"size\": 12}" CLOSE, "empty line"},
    {TYPE, PART("name=a; name=b", ""), "given twice"},
    {TYPE, PART("name=a; filename=\"f", ""), "closing quote"},
    {TYPE, PART("name=a; filename*1=b; filename*0=a", ""), "out of order"},
    {TYPE, PART("name=a\r\nContent-Disposition: form-data; name=b", ""), "different values"},
    {TYPE, ENCODED("x-uuencode", ""), "x-uuencode"},
    {TYPE, ENCODED("base64", "Zm9vY"), "base64"},
    {TYPE, ENCODED("base64", "{}"), "base64"},
    {TYPE, ENCODED("quoted-printable", "=4"), "quoted-printable"},
    {TYPE, PART("name=a\r\n" MIXED("C"), "--C\r\n\r\n1"), "truncated"},
    {TYPE, PART("name=a\r\n" MIXED("C"), "--C\r\n" MIXED("D") "\r\n\r\n\r\n--C--"), "one level"},
};

static void check_every_split(const example *given, bool ok) {
    size_t size = strlen(given->body);
    for (size_t first = 0; first <= size; first++) {
        transcript got = transcribe(given->type, given->body, size, first, first ? size : 1);
        if (ok) assert_string_equal(got.ok ? got.text : got.problem.detail, given->expected);
        if (!ok && (got.ok || !strstr(got.problem.detail, given->expected)))
            fail_msg("%s: expected \"%s\", got \"%s\"", given->body, given->expected, got.problem.detail);
        free(got.text);
    }
}

static void every_spelling_is_read_wherever_it_is_split(void **state) {
    for (size_t i = 0; i < sizeof accepted / sizeof *accepted; i++) check_every_split(&accepted[i], true);
}

static void every_error_is_named_wherever_it_is_split(void **state) {
    for (size_t i = 0; i < sizeof rejected / sizeof *rejected; i++) check_every_split(&rejected[i], false);
}

static void a_body_truncated_at_any_byte_is_rejected(void **state) {
    static const char body[] = START "name=a\r\n\r\n1\r\n" START "name=b\r\n\r\n2\r\n--B--";
    for (size_t size = 0; size < sizeof body; size++) {
        transcript got = transcribe(TYPE, body, size, size, 1);
        assert_int_equal(got.ok, size == strlen(body));
        free(got.text);
    }
}

/* Content made of chunks that nearly are a delimiter. */
static void write_random_part(unsigned *seed, int longest, FILE *body, FILE *expected) {
    static const char *const chunks[] = {"\r", "\n", "\r\n", "-", "--", "\r\n--", "\r\n--Bx", "\r\n--B-x", "x--B\r\n"};
    fputs(START "name=a\r\n\r\n", body);
    fputs("<a||>", expected);
    for (int count = rand_r(seed) % longest; count > 0; count--) {
        const char *chunk = chunks[(size_t)rand_r(seed) % (sizeof chunks / sizeof *chunks)];
        fputs(chunk, body);
        fputs(chunk, expected);
    }
    fputs("\r\n", body);
    fputs(";", expected);
}

static void random_parts_are_preserved(void **state) {
    for (unsigned round = 0, seed = 7; round < 60; round++) {
        char *body, *expected;
        size_t size, expected_size;
        FILE *body_file = open_memstream(&body, &size), *expected_file = open_memstream(&expected, &expected_size);
        bool is_long = round % 20 == 0; /* Longer than the parser's window. */
        for (unsigned part = 0; part <= round % 4; part++)
            write_random_part(&seed, is_long ? 40000 : 30, body_file, expected_file);
        fputs("--B--", body_file);
        fclose(body_file);
        fclose(expected_file);
        for (size_t first = 0; first <= size; first += is_long ? 9973 : 1) {
            transcript got = transcribe(TYPE, body, size, first, first % 2 ? size : 1 + first % 13);
            assert_true(got.ok);
            assert_string_equal(got.text, expected);
            free(got.text);
        }
        free(body);
        free(expected);
    }
}

static void headers_have_a_limit(void **state) {
    for (int size_offset = -100; size_offset <= 0; size_offset++) {
        char *body;
        int size = asprintf(&body, "--B\r\nX:%*s\r\n\r\n" CLOSE, FBD_MAX_PART_HEADER_BYTES + size_offset, "");
        transcript got = transcribe(TYPE, body, (size_t)size, 1, 5000);
        assert_int_equal(got.ok, size_offset < -4);
        free(got.text);
        free(body);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_is_read_wherever_it_is_split),
        cmocka_unit_test(every_error_is_named_wherever_it_is_split),
        cmocka_unit_test(a_body_truncated_at_any_byte_is_rejected),
        cmocka_unit_test(random_parts_are_preserved),
        cmocka_unit_test(headers_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
