/* fontbake-cli, and the program in the npm package. The installed fontbake has the daemon's worker instead of call. */
#include "commands/commands.h"

int main(int argc, char **argv) { return fb_cli_run(argc, argv, &fb_call_command); }
