/* The AWS_* environment variables, and the credentials that they select. Nothing here opens a connection. */
#ifndef FBD_STORE_S3_AWS_CONFIG_H
#define FBD_STORE_S3_AWS_CONFIG_H

#include "common/problem.h"

#include <time.h>

enum {
    FBD_AWS_VALUE_SIZE = 2304,
    FBD_AWS_TOKEN_SIZE = 20480
}; /* STS allows 2,048 for a role and 20,000 for a token. */

typedef struct fbd_credentials {
    char key_id[256], secret[256];
    char session_token[FBD_AWS_TOKEN_SIZE]; /* Empty for a long-term key. */
    time_t expiration;                      /* 0 if they do not expire. */
} fbd_credentials;

typedef enum fbd_credential_source {
    FBD_CREDENTIALS_STATIC,
    FBD_CREDENTIALS_WEB_IDENTITY, /* STS AssumeRoleWithWebIdentity: EKS roles for service accounts. */
    FBD_CREDENTIALS_CONTAINER     /* ECS task roles and EKS Pod Identity. */
} fbd_credential_source;

/* An unset variable gives an empty string. */
typedef struct fbd_aws_config {
    char region[64];
    const char *ca_bundle; /* NULL for the system's certificates. */
    fbd_credential_source source;
    fbd_credentials static_credentials;
    char provider_url[FBD_AWS_VALUE_SIZE];
    const char *token_path, *token_path_variable; /* The path is NULL if the variable is not set. */
    char container_token[FBD_AWS_TOKEN_SIZE];
    char role_arn[FBD_AWS_VALUE_SIZE], session_name[128];
} fbd_aws_config;

/* Selects the first source whose variables are set, in the order of the enum, as the AWS SDKs do. */
bool fbd_aws_read_config(fbd_aws_config *config, fbd_problem *problem);
/* The token that authenticates a request to the provider. Token files are rotated, so each call reads the file. */
bool fbd_aws_read_token(const fbd_aws_config *config, char token[FBD_AWS_TOKEN_SIZE], fbd_problem *problem);
/* Parses a provider's successful response. False if it is malformed. */
bool fbd_aws_parse_credentials(fbd_credential_source source, const char *response, fbd_credentials *credentials);

#endif
