"""Where code and files come from. Standard library only: the wheel's build runs this file too."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

REVISION_FILE = "revision.json"


def project_folder() -> Path:
    """The copy of the workflow inside an installed wheel, or else the checkout."""
    package = Path(__file__).parent.parent
    return package / "project" if (package / "project").is_dir() else package.parent.parent


def revision(project: Path) -> dict[str, Any]:
    """The commit, and whether files differ from it. A wheel carries the answer of the checkout that built it."""
    if (project / REVISION_FILE).is_file():
        return json.loads((project / REVISION_FILE).read_text())

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(project), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    commit = (project / ".git").exists() and shutil.which("git") and git("rev-parse", "--verify", "--quiet", "HEAD")
    if not commit:
        return {"commit": None, "modified": None}
    changes = git("status", "--porcelain", "--", "src", "config", "workflow", "Snakefile")
    return {"commit": commit, "modified": bool(changes)}


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
