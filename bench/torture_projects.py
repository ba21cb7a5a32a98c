"""The projects that `torture` edits. Each knows, without asking fgd, who calls its `target` at any moment."""
from __future__ import annotations

import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

BRANCH_FILES = 120

# A path, and the name of a function in that file.
Caller = tuple[str, str]


@dataclass(frozen=True)
class Language:
    """In these texts, HOME is `lib` or `rival`, which both define a `target`, and NAME is the calling function."""

    library_path: str
    library: str
    caller: str
    other_files: dict[str, str] = field(default_factory=dict)


LANGUAGES = {
    "python": Language("HOME.py", "def target():\n    pass\n\ndef NAME():\n    pass\n",
                       "from HOME import target\n\ndef NAME():\n    target()\n"),
    "typescript": Language("HOME.ts", "export function target() {}\nexport function NAME() {}\n",
                           "import { target } from '@/HOME';\nexport function NAME() { target(); }\n",
                           {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'}),
    "go": Language("HOME/api.go", "package HOME\nfunc Target() {}\nfunc NAME() {}\n",
                   'package app\nimport "example.com/app/HOME"\nfunc NAME() { HOME.Target() }\n',
                   {"go.mod": "module example.com/app\n"}),
    "java": Language("HOME/Api.java", "package HOME;\npublic class Api { public static void target() {} void NAME() {} }\n",
                     "package app;\nimport HOME.Api;\nclass OfNAME { void NAME() { Api.target(); } }\n"),
    "cpp": Language("HOME.hpp", "namespace HOME { inline void target() {} inline void NAME() {} }\n",
                    '#include "HOME.hpp"\nvoid NAME() { HOME::target(); }\n'),
    "csharp": Language("HOME/Api.cs", "namespace HOME;\npublic class Api { public static void target() {} void NAME() {} }\n",
                       "using HOME;\nclass OfNAME { void NAME() { Api.target(); } }\n"),
    "kotlin": Language("HOME/api.kt", "package HOME\nfun target() {}\nfun NAME() {}\n",
                       "package app\nimport HOME.target\nfun NAME() {\n    target()\n}\n"),
    "php": Language("HOME.php", "<?php\nnamespace HOME;\nfunction target() {}\nfunction NAME() {}\n",
                    "<?php\nuse function HOME\\target;\nfunction NAME() { target(); }\n"),
}


def fill(text: str, home: str, name: str) -> str:
    return text.replace("HOME", home).replace("NAME", name)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Region:
    """A top-level folder that one thread changes, with the callers that it has held, in order."""

    def __init__(self, root: Path, folder: str, language: Language) -> None:
        self.root, self.folder, self.language = root, folder, language
        self.extension = Path(language.library_path).suffix
        self.states: list[set[Caller]] = [set()]
        # The last state that is known to be wholly on disk.
        self.settled = 0

    @contextmanager
    def becoming(self, callers: set[Caller]) -> Iterator[None]:
        self.states.append(callers)
        yield
        self.settled = len(self.states) - 1

    def judge(self, callers: set[Caller], settled_before: int) -> str | None:
        """A region that stood still must be exact. One that moved may be caught midway, and never in an older state."""
        possible = self.states[settled_before:]
        stale, missing = callers.difference(*possible), possible[0] - callers if len(possible) == 1 else set()
        return f"stale {sorted(stale)[:3]}, missing {sorted(missing)[:3]}" if stale or missing else None


class Desk(Region):
    """A client's own file, saved and moved in all the ways that editors and people have."""

    def __init__(self, root: Path, folder: str, language: Language) -> None:
        super().__init__(root, folder, language)
        self.version = 0
        self.path, self.name = f"{folder}/place0/file0{self.extension}", f"{folder}v0"
        with self.becoming({self.caller()}):
            write(root / self.path, self.text())

    def caller(self) -> Caller:
        return self.path, self.name

    def text(self) -> str:
        return fill(self.language.caller, "lib", self.name)

    def change(self, chance: random.Random) -> str:
        self.version += 1
        old = self.root / self.path
        place = f"{self.folder}/place{self.version}"
        way = chance.choice(["overwrite", "rename over", "move away", "keep times", "file", "folder", "recreate"])
        if way == "file":
            self.path = str(Path(self.path).with_stem(f"file{self.version}"))
        elif way == "folder":
            self.path = f"{place}/{self.path.split('/', 2)[2]}"
        elif way == "recreate":
            self.path = f"{place}/a/b/{old.name}"
        else:
            self.name = f"{self.folder}v{self.version}"
        with self.becoming({self.caller()}):
            self.carry_out(way, old, self.root / self.path, self.root / place)
        return "moves" if way in ("file", "folder", "recreate") else "edits"

    def carry_out(self, way: str, old: Path, new: Path, place: Path) -> None:
        match way:
            case "overwrite":
                write(new, self.text())
            case "rename over":
                write(new.with_suffix(".tmp"), self.text())
                new.with_suffix(".tmp").rename(new)
            case "move away":
                backup = old.rename(f"{old}~")
                write(new, self.text())
                backup.unlink()
            case "keep times":
                times = old.stat()
                write(new, self.text())
                os.utime(new, ns=(times.st_atime_ns, times.st_mtime_ns))
            case "file":
                old.rename(new)
            case "folder":
                next(place.parent.iterdir()).rename(place)
            case "recreate":
                shutil.rmtree(place.parent)
                write(new, self.text())


class Project:
    """A repository with two branches that differ in every file of `shared`, and a desk for each client."""

    def __init__(self, root: Path, language: Language, clients: int) -> None:
        self.root, self.language, self.name = root, language, root.name
        self.target = fill(language.library_path, "lib", "") + ("#Target" if "Target" in language.library else "#target")
        self.shared = Region(root, "shared", language)
        self.version = 0
        root.mkdir()
        self.git("init", "-q")
        for path, text in language.other_files.items():
            write(root / path, text)
        for home in ("lib", "rival"):
            self.write_library(home)
        self.callers_on = [self.commit_branch(branch) for branch in range(2)]
        self.branch = 1
        self.shared.states = [self.callers_on[self.branch]]
        self.desks = [Desk(root, f"desk{client}", language) for client in range(clients)]
        self.regions = [self.shared, *self.desks]

    def commit_branch(self, branch: int) -> set[Caller]:
        self.git("checkout", "-q", "-b", f"branch{branch}")
        shutil.rmtree(self.root / "shared", ignore_errors=True)
        callers = set()
        for number in range(BRANCH_FILES):
            # Some folders are on one branch only, and most files call the rival.
            path = f"shared/part{number % 10 + 3 * branch * (number % 2)}/file{number}{self.shared.extension}"
            name, home = f"branch{branch}n{number}", "lib" if number % 3 == branch else "rival"
            write(self.root / path, fill(self.language.caller, home, name))
            if home == "lib":
                callers.add((path, name))
        self.git("add", "-A")
        self.git("commit", "-q", "-m", f"Branch {branch}")
        return callers

    def change(self, chance: random.Random) -> str:
        if chance.random() < 0.75:
            self.write_library(chance.choice(["lib", "rival"]))
            return "edits"
        self.branch = 1 - self.branch
        with self.shared.becoming(self.callers_on[self.branch]):
            self.git("checkout", "-q", f"branch{self.branch}")
        return "branch switches"

    def write_library(self, home: str) -> None:
        """Changes the file's interface in one step, so that its `target` is never absent."""
        self.version += 1
        path = self.root / fill(self.language.library_path, home, "")
        write(path.with_suffix(".tmp"), fill(self.language.library, home, f"Extra{self.version}"))
        path.with_suffix(".tmp").rename(path)

    def moment(self) -> list[int]:
        return [region.settled for region in self.regions]

    def judge(self, callers: list[Caller], before: list[int]) -> list[str]:
        """What is wrong with an answer to a question that was put after the moment `before`."""
        faults = ["a caller is listed twice" if len(set(callers)) < len(callers) else None]
        unclaimed = set(callers)
        for region, settled in zip(self.regions, before):
            own = {caller for caller in callers if caller[0].startswith(f"{region.folder}/")}
            faults.append(region.judge(own, settled))
            unclaimed -= own
        faults.append(f"invented {sorted(unclaimed)[:3]}" if unclaimed else None)
        return [f"{self.name}: {fault}" for fault in faults if fault]

    def git(self, *arguments: str) -> None:
        identity = ["-c", "user.name=Torture", "-c", "user.email=torture@example.com"]
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(["git", *identity, *arguments], cwd=self.root, env=environment, capture_output=True, check=False)
        if done.returncode:
            raise RuntimeError(f"git {arguments}: {done.stderr.decode()}")
