/* The URLs here are only compared as text: this program links no code that opens a connection. */
#include "store/s3/aws_config.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define WEB_IDENTITY "AWS_WEB_IDENTITY_TOKEN_FILE=token", "AWS_ROLE_ARN=role"
#define RELATIVE_URI "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI="
#define FULL_URI "AWS_CONTAINER_CREDENTIALS_FULL_URI="

typedef struct config_case {
    const char *expected; /* The provider's URL, or a part of the error message. */
    char *variables[5];
} config_case;

static fbd_aws_config config;

static bool read_config(const config_case *test_case, fbd_problem *problem) {
    clearenv();
    for (char *const *variable = test_case->variables; *variable; variable++) putenv(*variable);
    return fbd_aws_read_config(&config, problem);
}

static void test_provider_urls(void **state) {
    (void)state;
    static const config_case cases[] = {
        {"", {"AWS_ACCESS_KEY_ID=a", "AWS_SECRET_ACCESS_KEY=b", WEB_IDENTITY}},
        {"https://sts.us-east-1.amazonaws.com/", {WEB_IDENTITY, RELATIVE_URI "/a"}},
        {"https://sts.eu-west-1.amazonaws.com/", {WEB_IDENTITY, "AWS_DEFAULT_REGION=eu-west-1"}},
        {"https://sts.cn-north-1.amazonaws.com.cn/", {WEB_IDENTITY, "AWS_REGION=cn-north-1"}},
        {"https://a.test", {WEB_IDENTITY, "AWS_ENDPOINT_URL_STS=https://a.test", "AWS_ENDPOINT_URL=https://b.test"}},
        {"http://169.254.170.2/v2/credentials/a", {RELATIVE_URI "/v2/credentials/a", FULL_URI "http://127.0.0.1/"}},
        {"http://169.254.170.23/v1/credentials", {FULL_URI "http://169.254.170.23/v1/credentials"}},
        {"http://[fd00:ec2::23]/v1/credentials", {FULL_URI "http://[fd00:ec2::23]/v1/credentials"}},
        {"http://127.0.0.2:8/", {FULL_URI "http://127.0.0.2:8/"}},
        {"https://a.test/", {FULL_URI "https://a.test/"}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(read_config(&cases[i], &(fbd_problem){0}));
        assert_string_equal(config.provider_url, cases[i].expected);
    }
}

static void test_invalid_settings(void **state) {
    (void)state;
    static const config_case cases[] = {{"or a role", {NULL}},
                                        {"only one is set", {"AWS_ACCESS_KEY_ID=a", WEB_IDENTITY}},
                                        {"needs AWS_ROLE_ARN", {"AWS_WEB_IDENTITY_TOKEN_FILE=token"}},
                                        {"name of an AWS region", {WEB_IDENTITY, "AWS_REGION=a.test/"}},
                                        {"must start with /", {RELATIVE_URI "@a.test/"}},
                                        {"must be an https URL", {FULL_URI "http://a.test/"}},
                                        {"must be an https URL", {FULL_URI "http://127.0.0.1.a.test/"}},
                                        {"must be an https URL", {FULL_URI "http://127.0.0.1@a.test/"}},
                                        {"must be an https URL", {FULL_URI "ftp://127.0.0.1/"}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fbd_problem problem = {0};
        assert_false(read_config(&cases[i], &problem));
        assert_non_null(strstr(problem.detail, cases[i].expected));
    }
}

static void test_expiration_formats(void **state) {
    (void)state;
    static const char *const times[] = {"2033-05-18T03:33:20Z", "2033-05-18T03:33:20.123Z",
                                        "2033-05-18T05:33:20+02:00"};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        char json[128];
        snprintf(json, sizeof json, "{\"AccessKeyId\":\"a\",\"SecretAccessKey\":\"b\",\"Expiration\":\"%s\"}",
                 times[i]);
        assert_true(fbd_aws_parse_credentials(FBD_CREDENTIALS_CONTAINER, json, &config.static_credentials));
        assert_int_equal(config.static_credentials.expiration, 2000000000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_provider_urls), cmocka_unit_test(test_invalid_settings),
                                       cmocka_unit_test(test_expiration_formats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
