"""Running git, for `publish` and `new`."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from slidegen.support.diagnostics import Problem


@dataclass(frozen=True)
class Git:
    folder: Path

    def __call__(self, *arguments: str, feed: str = "", index: str = "", may_fail: bool = False) -> str:
        environment = os.environ | ({"GIT_INDEX_FILE": index} if index else {})
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=environment,
                input=os.fsencode(feed),
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise Problem("git is not installed") from None
        if done.returncode and not may_fail:
            said = done.stderr.decode(errors="replace").strip()
            without_passwords = re.sub(r"://[^/@\s]+@", "://", said)
            raise Problem(f"git {arguments[0]} failed: {without_passwords}")
        return "" if done.returncode else os.fsdecode(done.stdout).strip()
