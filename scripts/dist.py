"""Builds the source archive, the wheel from that, and the collection's tarball from the wheel."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from bootstrap import PROJECT, uv


def build(folder: Path) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        built, tree = Path(scratch, "built"), Path(scratch, "tree")
        uv("build", "--python", sys.executable, "--out-dir", built)
        # In a checkout the collection's folders are links; in the wheel they are the files themselves.
        with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
            wheel.extractall(tree)
        galaxy = [sys.executable, "-m", "ansible.cli.galaxy", "collection", "build", "--output-path", str(built)]
        collection = tree / "ansible_collections/tiertune/stack"
        subprocess.run(galaxy, cwd=collection, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
        folder.mkdir(parents=True, exist_ok=True)
        return [Path(shutil.move(path, folder / path.name)) for path in sorted(built.glob("tiertune*"))]


if __name__ == "__main__":
    print(*build(Path(sys.argv[1]) if sys.argv[1:] else PROJECT / "dist"), sep="\n")
