/* Opening a project, and selecting its atlases. */
#include "io/log.h"
#include "task.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

/* A pattern that matches the style name selects that style in every language. */
static bool matches_plan(const char *pattern, const fb_plan *plan) {
    char name[FB_PATH_SIZE];
    snprintf(name, sizeof name, "%s/%s", plan->style, plan->language);
    return fnmatch(pattern, name, 0) == 0 || fnmatch(pattern, plan->style, 0) == 0;
}

static bool check_pattern(const char *pattern, const fb_project *project) {
    for (size_t i = 0; i < project->count; i++)
        if (matches_plan(pattern, &project->plans[i])) return true;
    return fb_cli_error("--only \"%s\" matches no atlas of %s; they have names such as %s", pattern,
                        project->source.path, project->plans[0].label);
}

bool fb_build_open(fb_build *build, const char *path, const char *const *patterns, size_t pattern_count) {
    const fb_project *project = &build->project;
    if (!fb_project_read(path ? path : "fontbake.json", &build->project)) return false;
    build->source = &project->source;
    build->files = fb_file_cache_create();
    build->text_cache.indexes = json_object();
    build->output_owners = json_object();
    build->tasks = calloc(project->count, sizeof *build->tasks);
    if (!build->files || !build->text_cache.indexes || !build->output_owners || !build->tasks)
        return fb_cli_error("out of memory");
    for (size_t i = 0; i < pattern_count; i++)
        if (!check_pattern(patterns[i], project)) return false;
    for (const fb_plan *plan = project->plans; plan < project->plans + project->count; plan++) {
        bool is_selected = pattern_count == 0;
        for (size_t i = 0; i < pattern_count; i++) is_selected |= matches_plan(patterns[i], plan);
        if (is_selected) build->tasks[build->task_count++] = (fb_build_task){.build = build, .plan = plan};
    }
    return true;
}

void fb_build_close(fb_build *build) {
    if (build->backend.close) build->backend.close(build->backend.state);
    for (size_t i = 0; i < build->task_count; i++) fb_build_task_release(&build->tasks[i]);
    free(build->tasks);
    json_decref(build->output_owners);
    fb_text_cache_release(&build->text_cache);
    fb_file_cache_destroy(build->files);
    fb_project_release(&build->project);
}
