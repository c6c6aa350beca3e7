"""Runs the chosen benchmarks and prints their tables as Markdown."""
import argparse

from . import (archives, auto_size, bitmaps, cold_bake, effects, fields, instruction_sets, large_store, lint, lvgl,
               machine, npm, packing, patches, png, preshape, project, scaling, serving, sizing, stages, strings,
               textures, translations, unity, whole_font)

BENCHMARKS = {
    "fields": fields,
    "auto_size": auto_size,
    "bitmaps": bitmaps,
    "effects": effects,
    "scaling": scaling,
    "whole_font": whole_font,
    "strings": strings,
    "preshape": preshape,
    "translations": translations,
    "instruction_sets": instruction_sets,
    "npm": npm,
    "stages": stages,
    "packing": packing,
    "png": png,
    "textures": textures,
    "unity": unity,
    "lvgl": lvgl,
    "patches": patches,
    "project": project,
    "lint": lint,
    "serving": serving,
    "archives": archives,
    "cold_bake": cold_bake,
    "sizing": sizing,
    "large_store": large_store,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    parser.add_argument("--programs", action="store_true", help="only list what must be built first")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"no benchmark is called {name}; there are {', '.join(BENCHMARKS)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more")
    chosen = [BENCHMARKS[name] for name in arguments.names or BENCHMARKS]

    if arguments.programs:
        print(*sorted({program for benchmark in chosen for program in benchmark.PROGRAMS}))
        return
    print(f"{machine.describe_machine()}; medians of {arguments.repeats} runs.")
    for benchmark in chosen:
        for table in benchmark.make_tables(arguments.repeats):
            print(f"\n{table.to_markdown()}", flush=True)


main()
