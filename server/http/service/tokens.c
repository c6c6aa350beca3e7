#include "http/service/tokens.h"

#include <errno.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_TOKENS = 1024, MAX_TOKEN_BYTES = 1024 };

typedef struct token_table {
    size_t count;
    struct {
        char hash[FB_HASH_SIZE];
        fbd_access_level level;
    } rows[MAX_TOKENS];
} token_table;

struct fbd_tokens {
    const char *path;
    pthread_mutex_t mutex; /* Guards the table. */
    token_table table;
};

static bool is_valid_token(const char *token) {
    for (const unsigned char *c = (const unsigned char *)token; *c; c++)
        if (*c <= ' ' || *c > '~' || *c == '"' || *c == '\'') return false;
    return strlen(token) <= MAX_TOKEN_BYTES;
}

/* Returns an error message, or NULL. */
static const char *add_line(token_table *table, char *line) {
    static const char whitespace[] = " \t\r";
    line += fb_utf8_bom_size(line, strlen(line));
    char *words[3], *rest = NULL;
    size_t count = 0;
    while (count < 3 && (words[count] = strtok_r(count ? NULL : line, whitespace, &rest)) && *words[count] != '#')
        count++;
    if (count == 0) return NULL;
    bool is_write_token = strcasecmp(words[0], "write") == 0;
    if (count != 2 || (!is_write_token && strcasecmp(words[0], "read") != 0))
        return "expected \"read TOKEN\" or \"write TOKEN\"";
    if (!is_valid_token(words[1])) return "a token is up to 1024 visible ASCII characters, without quotes";
    if (table->count == MAX_TOKENS) return "the file may hold up to 1024 tokens";
    fb_hash(words[1], strlen(words[1]), table->rows[table->count].hash);
    table->rows[table->count++].level = is_write_token ? FBD_ACCESS_WRITE : FBD_ACCESS_READ;
    return NULL;
}

static bool parse_tokens(char *text, token_table *table, fbd_problem *problem) {
    for (size_t line_number = 1; text; line_number++) {
        const char *error = add_line(table, strsep(&text, "\n"));
        if (error) return fbd_fail(problem, FBD_MALFORMED, "invalid", "", "--tokens: line %zu: %s", line_number, error);
    }
    return table->count > 0 || fbd_fail(problem, FBD_MALFORMED, "invalid", "", "--tokens: the file holds no token");
}

/* Returns an error message, or NULL. text is zeroed and has MAX_FILE_BYTES + 1 bytes. */
static const char *read_text(const char *path, char *text) {
    FILE *file = fopen(path, "re");
    if (!file) return strerror(errno);
    size_t size = fread(text, 1, MAX_FILE_BYTES + 1, file);
    const char *error = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (size > MAX_FILE_BYTES) return "it is larger than 1 MiB";
    return strlen(text) < size ? "it is UTF-16 or not text; save it as UTF-8" : error;
}

static bool load_tokens(fbd_tokens *tokens, fbd_problem *problem) {
    char *text = calloc(MAX_FILE_BYTES + 1, 1);
    if (!text) return fbd_fail_memory(problem);
    token_table table = {0};
    const char *error = read_text(tokens->path, text);
    /* The message omits the path, which may be a token that was passed by mistake. */
    bool ok = error ? fbd_fail(problem, FBD_MALFORMED, "invalid", "", "--tokens: cannot read the file: %s", error)
                    : parse_tokens(text, &table, problem);
    explicit_bzero(text, MAX_FILE_BYTES);
    free(text);
    pthread_mutex_lock(&tokens->mutex);
    if (ok) tokens->table = table;
    pthread_mutex_unlock(&tokens->mutex);
    return ok;
}

bool fbd_tokens_open(const char *path, fbd_tokens **out, fbd_problem *problem) {
    fbd_tokens *tokens = calloc(1, sizeof *tokens);
    if (!tokens) return fbd_fail_memory(problem);
    tokens->path = path;
    pthread_mutex_init(&tokens->mutex, NULL);
    if (!load_tokens(tokens, problem)) {
        fbd_tokens_close(tokens);
        return false;
    }
    *out = tokens;
    return true;
}

void fbd_tokens_close(fbd_tokens *tokens) { free(tokens); }

void fbd_tokens_reload(fbd_tokens *tokens) {
    fbd_problem problem = {0};
    if (!tokens)
        fbd_log("SIGHUP: there is no --tokens file to reload");
    else if (load_tokens(tokens, &problem))
        fbd_log("reloaded the tokens; there are %zu", tokens->table.count);
    else
        fbd_log("kept the old tokens: %s", problem.detail);
}

fbd_access_level fbd_tokens_get_access_level(fbd_tokens *tokens, const char *token, size_t length) {
    char hash[FB_HASH_SIZE];
    fb_hash(token, length, hash);
    unsigned levels = 0; /* Bit set of access levels. */
    pthread_mutex_lock(&tokens->mutex);
    for (size_t i = 0; i < tokens->table.count; i++)
        levels |= (unsigned)!CRYPTO_memcmp(hash, tokens->table.rows[i].hash, sizeof hash)
                  << tokens->table.rows[i].level;
    pthread_mutex_unlock(&tokens->mutex);
    return levels & 1u << FBD_ACCESS_WRITE ? FBD_ACCESS_WRITE : levels ? FBD_ACCESS_READ : FBD_ACCESS_PUBLIC;
}
