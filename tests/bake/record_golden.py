#!/usr/bin/python3
"""Records the golden cases with the build in $FONTBAKE_BUILD (default: build), so run `make` first.

New cases are added, and removed ones dropped. A recorded case may change only after BAKE_REVISION was raised.
"""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bake import golden  # noqa: E402
from bake.golden_cases import CASES  # noqa: E402


def record():
    recorded_revision, recorded = golden.read_golden()
    revision = golden.bake_revision()
    if int(revision) < int(recorded_revision):
        sys.exit(f"BAKE_REVISION is {revision}, but {recorded_revision} is recorded. A revision is never used twice.")
    measured = {name: golden.measure(name) for name in CASES}
    known = [name for name in CASES if name in recorded]
    if revision == recorded_revision:
        changes = {name: files for name in known
                   if (files := golden.find_changed_files(name, recorded[name], measured[name]))}
        if changes:
            sys.exit(golden.format_revision_error(changes))
    # Other surroundings alone are no reason to rewrite a case.
    kept = {name: recorded[name] for name in known
            if revision == recorded_revision or not golden.find_differing_files(recorded[name], measured[name])}
    golden.write_golden(revision, measured | kept)
    print(f"revision {revision}: {len(CASES) - len(known)} added, {len(known) - len(kept)} changed, "
          f"{len(recorded) - len(known)} dropped, {len(kept)} kept")


if __name__ == "__main__":
    record()
