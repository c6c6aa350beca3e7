"""The commands and files of docs/getting-started.md, as they stand."""
import os
import re
import subprocess

from support.paths import BUILD, ROOT


def test_tutorial_commands_write_the_files_that_its_game_loads(tmp_path):
    page = (ROOT / "docs/getting-started.md").read_text().split("## Bake an atlas")[1]
    script = ""
    for prose, language, code in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            script += code
        elif language == "json":
            file_name = re.findall(r"as `(\w+\.json)`", prose)[-1]
            script += f"cat > {file_name} <<'END'\n{code}END\n"
    environment = {**os.environ, "PATH": f"{BUILD.resolve()}:{os.environ['PATH']}"}
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr
    expected_files = ["ui/atlas.fnt", "preview.png"] + [
        f"build/fonts/body/{language}/atlas.{suffix}" for language in ("de", "ar") for suffix in ("fnt", "text.lua")]
    assert [name for name in expected_files if not (tmp_path / "game" / name).exists()] == []
