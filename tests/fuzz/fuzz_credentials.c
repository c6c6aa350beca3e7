/* The input is a credential provider's response. */
#include "fuzz.h"
#include "store/s3/aws_config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *response = strndup((const char *)data, size);
    static fbd_credentials credentials;
    for (int source = FBD_CREDENTIALS_WEB_IDENTITY; source <= FBD_CREDENTIALS_CONTAINER; source++) {
        if (!fbd_aws_parse_credentials((fbd_credential_source)source, response, &credentials)) continue;
        REQUIRE(!strpbrk(credentials.key_id, "\r\n"));
        REQUIRE(!strpbrk(credentials.session_token, "\r\n"));
    }
    free(response);
    return 0;
}
