#!/usr/bin/env node
// Loading the program runs it with this process's arguments, and ends the process with its status.
import { createRequire } from "node:module";

createRequire(import.meta.url)("../wasm/fontbake.js");
