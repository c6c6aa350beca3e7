/* fontbake: the commands of cli/, and `fontbake worker`, in which the daemon runs each task. */
#include "commands/commands.h"
#include "worker/worker.h"

static int run_worker_command(int argc, char **argv) { return fb_worker_main(); }

int main(int argc, char **argv) { return fb_cli_run(argc, argv, &(fb_command){"worker", .run = run_worker_command}); }
