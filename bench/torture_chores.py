"""The larger jobs that `torture` does beside its edits: renames through the tool, templates, and installs.

One thread does each, and asks about it at once. Nothing else touches its files, so every answer must be exact.
"""
from __future__ import annotations

import random
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Protocol

from torture_projects import Language, fill, write

USERS = 3


class Ask(Protocol):
    """Calls a tool. It gives no answer if that is marked incomplete, or if the call failed."""

    def __call__(self, tool: str, **arguments: object) -> dict | None: ...


class Chore(ABC):
    # What the report counts it as.
    kind: str

    def __init__(self, root: Path) -> None:
        self.root = root
        self.version = 0

    @abstractmethod
    def change(self, chance: random.Random, ask: Ask) -> None: ...

    @abstractmethod
    def expected_callers(self) -> dict[str, set[str]]:
        """By symbol, the files that call it."""

    def step(self, chance: random.Random, ask: Ask) -> list[str]:
        """Makes one change, and returns what is wrong afterwards."""
        self.version += 1
        self.change(chance, ask)
        faults = []
        for symbol, expected in self.expected_callers().items():
            answer = ask("call_graph", symbol=symbol, direction="in")
            if answer is not None and (found := {row["file"] for row in answer["callers"]}) != expected:
                faults.append(f"{self.root.name}: after {self.kind}, {symbol} has callers in {sorted(found)}, not {sorted(expected)}")
        return faults


class Renames(Chore):
    """A function with callers in other files, which `rename` gives one name after another."""

    kind = "renames by the tool"

    def __init__(self, root: Path, language: Language) -> None:
        super().__init__(root)
        self.language = language
        self.name = "Tool0"
        self.home = fill(language.library_path, "kit", "")
        self.users = [f"workshop/user{number}{Path(self.home).suffix}" for number in range(USERS)]
        for path, text in self.texts(self.name).items():
            write(root / path, text)

    def texts(self, name: str) -> dict[str, str]:
        texts = {path: fill(self.language.caller, "kit", f"user{number}") for number, path in enumerate(self.users)}
        texts[self.home] = fill(self.language.library, "kit", "Spare")
        return {path: text.replace("target", name).replace("Target", name) for path, text in texts.items()}

    def change(self, chance: random.Random, ask: Ask) -> None:
        new_name = f"Tool{self.version}"
        answer = ask("rename", symbol=f"{self.home}#{self.name}", to=new_name, apply=True)
        on_disk = {path: (self.root / path).read_text() for path in [self.home, *self.users]}
        if on_disk == self.texts(new_name):
            self.name = new_name
        elif answer is not None or on_disk != self.texts(self.name):
            raise RuntimeError(f"renaming {self.name} to {new_name} left {on_disk}")

    def expected_callers(self) -> dict[str, set[str]]:
        return {f"{self.home}#{self.name}": set(self.users)}


class Templates(Chore):
    """A Flask view renders a template, which links to one of two other views."""

    kind = "template edits"
    VIEWS = ("cart", "invoice")

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.page, self.linked = "templates/page0.html", self.VIEWS[0]
        self.write_page()
        self.write_views()

    def write_page(self) -> None:
        write(self.root / self.page, f"{{% block body %}}<a href=\"{{{{ url_for('{self.linked}') }}}}\">{self.version}</a>{{% endblock %}}\n")

    def write_views(self) -> None:
        bodies = {"home": f'render_template("{Path(self.page).name}")'} | dict.fromkeys(self.VIEWS, '""')
        views = "".join(f'\n@app.route("/{name}")\ndef {name}():\n    return {body}\n' for name, body in bodies.items())
        write(self.root / "views.py", f"from flask import Flask, render_template\n\napp = Flask(__name__)\n{views}")

    def change(self, chance: random.Random, ask: Ask) -> None:
        if chance.random() < 0.3:
            old, self.page = self.page, f"templates/page{self.version}.html"
            (self.root / old).rename(self.root / self.page)
            self.write_views()
        else:
            self.linked = chance.choice(self.VIEWS)
            self.write_page()

    def expected_callers(self) -> dict[str, set[str]]:
        links = {f"views.py#{view}": {self.page} if view == self.linked else set() for view in self.VIEWS}
        return links | {self.page: {"views.py"}}


class Installs(Chore):
    """A package is installed, upgraded and removed. Its `pick` returns the first or the second of its arguments, by version."""

    kind = "installs"
    CLASSES = ("Cart", "Invoice")
    # The file that calls `total` on what `pick` returns.
    user: str

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.picked: int | None = None

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def install(self, result: str) -> None: ...

    def change(self, chance: random.Random, ask: Ask) -> None:
        self.remove()
        self.picked = chance.choice([0, 1, None])
        if self.picked is not None:
            self.install("AB"[self.picked])

    def expected_callers(self) -> dict[str, set[str]]:
        return {f"{self.user}#{name}.total": {self.user} if number == self.picked else set() for number, name in enumerate(self.CLASSES)}


class PipInstalls(Installs):
    user = "billing.py"

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.packages = root / ".venv/lib/python3.11/site-packages"
        self.packages.mkdir(parents=True)
        write(root / ".venv/pyvenv.cfg", "version = 3.11.2\n")
        classes = "".join(f"\nclass {name}:\n    def total(self): ...\n" for name in self.CLASSES)
        write(root / self.user, f"from picker import pick\n{classes}\ndef bill():\n    pick(Cart(), Invoice()).total()\n")

    def remove(self) -> None:
        for folder in self.packages.iterdir():
            shutil.rmtree(folder)

    def install(self, result: str) -> None:
        variables = 'from typing import TypeVar\n\nA = TypeVar("A")\nB = TypeVar("B")\n'
        write(self.packages / "picker/__init__.py", f"{variables}\ndef pick(a: A, b: B) -> {result}: ...\n")
        write(self.packages / f"picker-1.{self.version}.dist-info/METADATA", f"Name: picker\nVersion: 1.{self.version}\n")


class NpmInstalls(Installs):
    user = "billing.ts"

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.packages = root / "node_modules"
        write(root / "package.json", '{"dependencies": {"picker": "*"}}\n')
        classes = "".join(f"class {name} {{ total() {{}} }}\n" for name in self.CLASSES)
        write(root / self.user, f"import {{ pick }} from 'picker';\n{classes}function bill() {{ pick(new Cart(), new Invoice()).total(); }}\n")

    def remove(self) -> None:
        shutil.rmtree(self.packages, ignore_errors=True)

    def install(self, result: str) -> None:
        version = f'"version": "1.{self.version}.0"'
        write(self.packages / "picker/package.json", f'{{"name": "picker", {version}, "types": "index.d.ts"}}\n')
        write(self.packages / "picker/index.d.ts", f"export declare function pick<A, B>(a: A, b: B): {result};\n")
        write(self.packages / ".package-lock.json", f'{{"packages": {{"node_modules/picker": {{{version}}}}}}}\n')
