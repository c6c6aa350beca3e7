/* The formats of translation files, by their extensions. docs/reference/translation-files.md describes each. */
#include "base/array.h"
#include "translations/reader.h"

#include <strings.h>

static fb_code reject_spreadsheet(fb_parser_context *context) {
    return fb_parser_fail(context, FB_UNREADABLE, 0,
                          "this is a spreadsheet's own file; save the sheet as \"CSV UTF-8\" and give that file");
}

static const fb_translation_format formats[] = {
    {".json", .read = fb_read_json},
    {".arb", .read = fb_read_arb},
    {".po", .read = fb_read_po, .declares_encoding = true},
    {".pot", .read = fb_read_po, .declares_encoding = true},
    {".mo", .read = fb_read_mo, .declares_encoding = true},
    {".gmo", .read = fb_read_mo, .declares_encoding = true},
    {".properties", .read = fb_read_properties},
    {".csv", .read = fb_read_csv, .has_columns = true},
    {".tsv", .read = fb_read_tsv, .has_columns = true},
    {".xlf", .read = fb_read_xml, .keeps_bytes = true, .declares_encoding = true},
    {".xliff", .read = fb_read_xml, .keeps_bytes = true, .declares_encoding = true},
    {".xml", .read = fb_read_xml, .keeps_bytes = true, .declares_encoding = true},
    {".resx", .read = fb_read_xml, .keeps_bytes = true, .declares_encoding = true},
    {".resw", .read = fb_read_xml, .keeps_bytes = true, .declares_encoding = true},
    {".ts", .read = fb_read_ts, .keeps_bytes = true, .declares_encoding = true},
    {".yml", .read = fb_read_yaml},
    {".yaml", .read = fb_read_yaml},
    {".asset", .read = fb_read_yaml},
    {".strings", .read = fb_read_apple_strings},
    {".xcstrings", .read = fb_read_xcstrings, .keeps_bytes = true, .has_columns = true},
    {".ftl", .read = fb_read_fluent},
    {".txt", .read = fb_read_plain, .has_columns = true},

    {".xlsx", .read = reject_spreadsheet, .declares_encoding = true, .has_columns = true},
    {".xlsm", .read = reject_spreadsheet, .declares_encoding = true, .has_columns = true},
    {".xls", .read = reject_spreadsheet, .declares_encoding = true, .has_columns = true},
    {".ods", .read = reject_spreadsheet, .declares_encoding = true, .has_columns = true},
    {".numbers", .read = reject_spreadsheet, .declares_encoding = true, .has_columns = true},
};

const fb_translation_format *fb_find_translation_format(const char *file_name) {
    static const fb_translation_format unknown = {"", .read = fb_read_unknown};
    const char *extension = strrchr(file_name, '.');
    for (size_t i = 0; extension && i < FB_COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0) return &formats[i];
    return &unknown;
}
