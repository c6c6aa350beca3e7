/* Diagnostics as JSON arrays of the records of docs/reference/diagnostics.md, with the file and line of each item that
 * came from `texts`. texts may be NULL. A function that returns an array gives NULL if memory runs out, and prints
 * nothing. */
#ifndef FB_CLI_IO_DIAGNOSTICS_H
#define FB_CLI_IO_DIAGNOSTICS_H

#include "log.h"
#include "texts.h"

/* An array of one record. */
json_t *fb_list_error(const fb_error *error, const fb_texts *texts);
json_t *fb_list_atlas_warnings(const fb_atlas *atlas, const fb_texts *texts);
json_t *fb_list_file_warnings(const fb_translation *file, const char *how_to_shape);
/* Adds source locations to other records, such as a manifest's. */
json_t *fb_locate_records(const json_t *records, const fb_texts *texts);

/* The message of an array from fb_list_error, or error's own shorter one if that array is NULL. */
const char *fb_get_error_message(const json_t *records, const fb_error *error);

/* While a handler is set, it receives the records of fb_print_warning, fb_print_error and fb_print_located_error
 * instead of stderr. Set it before other threads start. */
typedef void fb_record_handler_fn(void *user, const json_t *record);
void fb_set_record_handler(fb_record_handler_fn *handler, void *user);

/* Returns the number of warnings printed since the last call. */
size_t fb_take_warning_count(void);

/* Prints an error in a project file, and returns false. */
bool fb_print_located_error(const char *path, size_t line, size_t column, const char *message);

/* Print on stderr. label, which may be NULL, names the atlas. fb_print_warnings takes ownership of records. */
void fb_print_warning(const char *label, const json_t *record);
void fb_print_warnings(json_t *records);
/* Returns false. */
bool fb_print_error(const fb_error *error, const fb_texts *texts);
/* Returns whether code is FB_OK, and prints *err if it is not. */
bool fb_cli_check(fb_code code, const fb_error *err);

/* Print a notice with the size, range and outliers that `size: "auto"` chose, if any. label may be NULL. */
void fb_print_auto_size(const json_t *manifest, const char *label);
void fb_print_atlas_auto_size(const fb_atlas *atlas);

#endif
