"""Run the same script on this checkout of embedlab or on another, with this one's libraries."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE

THIS = HERE.parent


def environment_of(checkout: Path) -> dict[str, str]:
    if not (checkout / "embedlab").is_dir():
        raise SystemExit(f"{checkout} is not a checkout of embedlab.")
    return os.environ | {"PYTHONPATH": str(checkout.resolve())}


def run_script(checkout: Path, script: str, job: object, environment: Mapping[str, str] = {}) -> Any:
    """What a script in `peers/` prints, as JSON."""
    command = [sys.executable, str(HERE / "peers" / script), json.dumps(job)]
    return json.loads(subprocess.check_output(command, env={**environment_of(checkout), **environment}))
