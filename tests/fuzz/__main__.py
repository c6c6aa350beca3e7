"""python3 -m fuzz DIRECTORY SECONDS TARGET...: runs each DIRECTORY/fuzz_TARGET, which `make fuzz` builds."""
import re
import subprocess
import sys
from pathlib import Path

from fuzz import seeds


def run(directory, seconds, target):
    """Whether nothing was found. The corpus stays in the directory, so the next run goes on from it."""
    corpus, log = directory / "corpus" / target, directory / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(getattr(seeds, f"make_{target}_seeds")()):
        (corpus / f"seed-{number}").write_bytes(seed)
    with log.open("w") as output:
        status = subprocess.run([directory / f"fuzz_{target}", corpus, f"-max_total_time={seconds}", "-timeout=20",
                                 f"-artifact_prefix={directory}/{target}-", "-print_final_stats=1"],
                                stderr=output).returncode
    report = log.read_text(errors="replace")
    executions = "".join(re.findall(r"number_of_executed_units: (\d+)", report))
    print(f"{target}: {executions} executions, {f'FAILED: see {log}' if status else 'nothing found'}", flush=True)
    return status == 0


if __name__ == "__main__":
    results = [run(Path(sys.argv[1]), int(sys.argv[2]), target) for target in sys.argv[3:]]
    sys.exit(0 if all(results) else 1)
