#include "store/s3/aws_config.h"

#include "store/s3/xml.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ECS_HOST "169.254.170.2"
#define fail_config(problem, ...) fbd_fail((problem), FBD_MALFORMED, "invalid", "", __VA_ARGS__)

/* Drops surrounding whitespace, since a secret that comes from a file often ends in a line break. False if the rest
 * does not fit, or is not printable ASCII and so cannot be sent in a header. value may be NULL. */
static bool copy_trimmed(const char *value, char *text, size_t size) {
    static const char whitespace[] = " \t\r\n";
    value = value ? value + strspn(value, whitespace) : "";
    size_t length = strlen(value);
    while (length && strchr(whitespace, value[length - 1])) length--;
    for (size_t i = 0; i < length; i++)
        if (!isprint((unsigned char)value[i])) return false;
    return (size_t)snprintf(text, size, "%.*s", (int)length, value) < size;
}

/* Does nothing if text is already set, so successive calls try variables in order of precedence. */
static bool read_variable(const char *name, char *text, size_t size, fbd_problem *problem) {
    return *text || copy_trimmed(getenv(name), text, size) ||
           fail_config(problem, "%s must be at most %zu printable ASCII characters", name, size - 1);
}
#define READ_VARIABLE(name, array) read_variable((name), (array), sizeof(array), problem)

static const char *get_path_variable(const char *name) {
    const char *path = getenv(name);
    return path && *path ? path : NULL;
}

static bool read_region(fbd_aws_config *config, fbd_problem *problem) {
    if (!READ_VARIABLE("AWS_REGION", config->region) || !READ_VARIABLE("AWS_DEFAULT_REGION", config->region))
        return false;
    if (!*config->region) snprintf(config->region, sizeof config->region, "us-east-1");
    return true;
}

static bool read_web_identity_config(fbd_aws_config *config, fbd_problem *problem) {
    config->source = FBD_CREDENTIALS_WEB_IDENTITY;
    if (!READ_VARIABLE("AWS_ROLE_ARN", config->role_arn) ||
        !READ_VARIABLE("AWS_ROLE_SESSION_NAME", config->session_name) ||
        !READ_VARIABLE("AWS_ENDPOINT_URL_STS", config->provider_url) ||
        !READ_VARIABLE("AWS_ENDPOINT_URL", config->provider_url))
        return false;
    if (!*config->role_arn) return fail_config(problem, "AWS_WEB_IDENTITY_TOKEN_FILE needs AWS_ROLE_ARN");
    if (!*config->session_name) snprintf(config->session_name, sizeof config->session_name, "fontbaked");
    if (*config->provider_url) return true;
    if (config->region[strspn(config->region, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return fail_config(problem, "AWS_REGION \"%s\" is not the name of an AWS region", config->region);
    snprintf(config->provider_url, sizeof config->provider_url, "https://sts.%s.amazonaws.com%s/", config->region,
             strncmp(config->region, "cn-", 3) == 0 ? ".cn" : "");
    return true;
}

/* Loopback, or the link-local address of the ECS agent or the EKS Pod Identity agent. */
static bool is_local_agent(const char *host) {
    static const char *const hosts[] = {"localhost", "[::1]", ECS_HOST, "169.254.170.23", "[fd00:ec2::23]"};
    for (size_t i = 0; i < sizeof hosts / sizeof *hosts; i++)
        if (strcasecmp(host, hosts[i]) == 0) return true;
    struct in_addr address;
    return inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
}

/* The token and the credentials must not cross a network unencrypted. */
static bool is_allowed_container_url(const char *text) {
    CURLU *url = curl_url();
    char *host = NULL;
    bool is_allowed =
        url && curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK &&
        curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
        (strncasecmp(text, "https://", 8) == 0 || (strncasecmp(text, "http://", 7) == 0 && is_local_agent(host)));
    curl_free(host);
    curl_url_cleanup(url);
    return is_allowed;
}

static bool read_container_config(fbd_aws_config *config, fbd_problem *problem) {
    config->source = FBD_CREDENTIALS_CONTAINER;
    config->token_path_variable = "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE";
    config->token_path = get_path_variable(config->token_path_variable);
    char path[FBD_AWS_VALUE_SIZE - sizeof "http://" ECS_HOST] = "";
    if (!READ_VARIABLE("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", path)) return false;
    if (*path && *path != '/') return fail_config(problem, "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI must start with /");
    if (*path) snprintf(config->provider_url, sizeof config->provider_url, "http://" ECS_HOST "%s", path);
    if (!READ_VARIABLE("AWS_CONTAINER_CREDENTIALS_FULL_URI", config->provider_url) ||
        !READ_VARIABLE("AWS_CONTAINER_AUTHORIZATION_TOKEN", config->container_token))
        return false;
    if (!*config->provider_url)
        return fail_config(problem, "--s3-url needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a role through "
                                    "AWS_WEB_IDENTITY_TOKEN_FILE, AWS_CONTAINER_CREDENTIALS_RELATIVE_URI or "
                                    "AWS_CONTAINER_CREDENTIALS_FULL_URI");
    return is_allowed_container_url(config->provider_url) ||
           fail_config(problem, "AWS_CONTAINER_CREDENTIALS_FULL_URI must be an https URL, or an http URL of a loopback "
                                "address or of the ECS or EKS agent");
}

bool fbd_aws_read_config(fbd_aws_config *config, fbd_problem *problem) {
    *config = (fbd_aws_config){.ca_bundle = get_path_variable("AWS_CA_BUNDLE")};
    fbd_credentials *credentials = &config->static_credentials;
    if (!read_region(config, problem) || !READ_VARIABLE("AWS_ACCESS_KEY_ID", credentials->key_id) ||
        !READ_VARIABLE("AWS_SECRET_ACCESS_KEY", credentials->secret) ||
        !READ_VARIABLE("AWS_SESSION_TOKEN", credentials->session_token))
        return false;
    if (*credentials->key_id || *credentials->secret)
        return (*credentials->key_id && *credentials->secret) ||
               fail_config(problem, "--s3-url needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, but only one is set");
    config->token_path_variable = "AWS_WEB_IDENTITY_TOKEN_FILE";
    config->token_path = get_path_variable(config->token_path_variable);
    return config->token_path ? read_web_identity_config(config, problem) : read_container_config(config, problem);
}

bool fbd_aws_read_token(const fbd_aws_config *config, char token[FBD_AWS_TOKEN_SIZE], fbd_problem *problem) {
    if (!config->token_path) return copy_trimmed(config->container_token, token, FBD_AWS_TOKEN_SIZE);
    FILE *file = fopen(config->token_path, "re");
    if (!file)
        return fbd_fail(problem, FBD_UNAVAILABLE, "bucket_refused", "", "cannot read %s: %s",
                        config->token_path_variable, strerror(errno));
    char text[FBD_AWS_TOKEN_SIZE] = "";
    bool is_complete = fread(text, 1, sizeof text - 1, file) < sizeof text - 1;
    fclose(file);
    return (is_complete && copy_trimmed(text, token, FBD_AWS_TOKEN_SIZE) && *token) ||
           fbd_fail(problem, FBD_UNAVAILABLE, "bucket_refused", "", "%s must name a file with a one-line token",
                    config->token_path_variable);
}

/* ISO 8601, such as 2030-01-31T12:00:00.123Z. */
static bool parse_time(const char *text, time_t *seconds) {
    struct tm fields = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &fields);
    rest = rest ? strptime(rest + strspn(rest, ".0123456789"), "%z", &fields) : NULL;
    long utc_offset = fields.tm_gmtoff;
    *seconds = timegm(&fields) - utc_offset;
    return rest && !*rest && *seconds > 0;
}

bool fbd_aws_parse_credentials(fbd_credential_source source, const char *response, fbd_credentials *credentials) {
    char expiration[64];
    const struct {
        const char *json_member, *xml_tag;
        char *text;
        size_t size;
    } fields[] = {{"AccessKeyId", "<AccessKeyId>", credentials->key_id, sizeof credentials->key_id},
                  {"SecretAccessKey", "<SecretAccessKey>", credentials->secret, sizeof credentials->secret},
                  {"Token", "<SessionToken>", credentials->session_token, sizeof credentials->session_token},
                  {"Expiration", "<Expiration>", expiration, sizeof expiration}};
    bool is_json = source == FBD_CREDENTIALS_CONTAINER, ok = true;
    json_t *json = is_json ? json_loads(response, 0, NULL) : NULL;
    fbd_xml_span xml = {response, response + strlen(response)};
    for (size_t i = 0; ok && i < sizeof fields / sizeof *fields; i++) {
        char xml_text[FBD_AWS_TOKEN_SIZE];
        const char *value = is_json ? json_string_value(json_object_get(json, fields[i].json_member))
                                    : fbd_xml_copy_text(xml, fields[i].xml_tag, xml_text, sizeof xml_text);
        ok = copy_trimmed(value, fields[i].text, fields[i].size);
    }
    json_decref(json);
    credentials->expiration = 0;
    /* A container endpoint may serve a long-term key, which has neither a token nor an expiration. */
    return ok && *credentials->key_id && *credentials->secret &&
           (is_json || (*credentials->session_token && *expiration)) &&
           (!*expiration || parse_time(expiration, &credentials->expiration));
}
