"""What the packaging scripts share: the project's names, the systems, and the dependencies' licences."""

import json
import os
import subprocess
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
MANIFEST = tomllib.loads((REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))
VERSION: str = MANIFEST["workspace"]["package"]["version"]
LICENCE: str = MANIFEST["workspace"]["package"]["license"]
DESCRIPTION: str = MANIFEST["package"]["description"]
# The project has no public home yet. A workflow names the repository that it runs in.
GITHUB_REPOSITORY = os.environ.get("GITHUB_REPOSITORY", "OWNER/fgd")
SERVER_NAME = f"io.github.{GITHUB_REPOSITORY}"
LICENCE_FILES = ("license", "licence", "copying", "copyright", "notice", "unlicense")


@dataclass
class System:
    target: str
    node_platform: str
    node_cpu: str
    wheel_platform: str
    libc: str = ""

    @property
    def suffix(self) -> str:
        return ".exe" if self.node_platform == "win32" else ""

    @property
    def npm_name(self) -> str:
        return f"fgd-{self.node_platform}-{self.node_cpu}" + ("-musl" if self.libc == "musl" else "")


SYSTEMS = {
    system.target: system
    for system in [
        System("x86_64-unknown-linux-gnu", "linux", "x64", "manylinux_2_{glibc_minor}_x86_64", "glibc"),
        System("aarch64-unknown-linux-gnu", "linux", "arm64", "manylinux_2_{glibc_minor}_aarch64", "glibc"),
        System("x86_64-unknown-linux-musl", "linux", "x64", "musllinux_1_1_x86_64", "musl"),
        System("aarch64-unknown-linux-musl", "linux", "arm64", "musllinux_1_1_aarch64", "musl"),
        System("x86_64-apple-darwin", "darwin", "x64", "macosx_10_12_x86_64"),
        System("aarch64-apple-darwin", "darwin", "arm64", "macosx_11_0_arm64"),
        System("x86_64-pc-windows-msvc", "win32", "x64", "win_amd64"),
        System("aarch64-pc-windows-msvc", "win32", "arm64", "win_arm64"),
    ]
}


def third_party_licences(target: str) -> str:
    """Each library that is built into the programs, then each licence text once, under the libraries that carry it."""
    listing = []
    carriers: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(target):
        name = f"{crate['name']} {crate['version']}"
        listing.append("; ".join(filter(None, [name, crate["license"], ", ".join(crate["authors"]), crate["repository"]])))
        # At any depth, since a crate can bundle a C library with a licence of its own.
        for file in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
            if file.name.lower().startswith(LICENCE_FILES) and file.suffix != ".rs" and file.is_file():
                carriers[file.read_text(encoding="utf-8", errors="replace").strip()].append(name)
    dagre = REPOSITORY / "daemon/src/web/assets/vendor/dagre.esm.js.LEGAL.txt"
    carriers[dagre.read_text(encoding="utf-8").strip()].append("dagre")
    preface = "fgd contains these libraries. One that ships no licence file is its authors', under the standard text of its licence."
    sections = ["\n".join([preface, "", *listing])]
    sections += [f"{', '.join(dict.fromkeys(names))}\n\n{text}" for text, names in carriers.items()]
    return f"\n\n{'=' * 80}\n".join(sections) + "\n"


def linked_crates(target: str) -> list[dict]:
    """Other people's crates that fgd depends on, without those that only build or test it."""
    command = ["cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target]
    metadata = json.loads(subprocess.check_output(command, cwd=REPOSITORY))
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        for dependency in dependencies[waiting.pop()]:
            is_linked = any(use["kind"] is None for use in dependency["dep_kinds"])
            if is_linked and dependency["pkg"] not in reached:
                reached.add(dependency["pkg"])
                waiting.append(dependency["pkg"])
    return [crate for crate in metadata["packages"] if crate["id"] in reached and crate["source"]]
