"""Projects that are large in one direction, in each language, for `scale`."""
from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

Files = dict[str, str]


@dataclass(frozen=True)
class Language:
    """Pieces of source in which the upper-case words are filled in. An empty piece is one that the language lacks."""

    path: str
    module: str
    function: str
    type: str
    subtype: str
    method: str
    # A function `user` that calls METHOD on a TYPE.
    user: str
    # A method `step` that returns its own TYPE.
    step: str
    # How a module names the function NAME of MODULE: the import, and the callee.
    imports: str
    imported: str
    # Declares the variable NAME, before its value.
    local: str
    reexport: str = ""
    alias: str = ""
    # A function that returns the inferred result of CALLEE.
    relay: str = ""
    # Wraps functions, where they cannot stand alone.
    holder: str = "BODY"
    arrow: str = "."
    sigil: str = ""
    manifest: Callable[[Iterable[str]], Files] = field(default=lambda _: {})


LANGUAGES = {
    "python": Language(
        "MODULE.py", "IMPORTSBODY", "def NAME():\n    CALLEE()\n", "class NAME:\n    pass\nBODY",
        "class NAME(BASE):\n    pass\nBODY", "    def NAME(self):\n        self.CALLEE()\n",
        "def user(x: TYPE):\n    x.METHOD()\n", "    def step(self):\n        return self\n",
        "from MODULE import NAME\n", "NAME", "NAME =", reexport="from MODULE import *\n", alias="NAME = BASE\n",
        relay="def NAME():\n    return CALLEE()\n"),
    "typescript": Language(
        "MODULE.ts", "IMPORTSBODY", "export function NAME() { CALLEE(); }\n", "class NAME {\nBODY}\n",
        "class NAME extends BASE {\nBODY}\n", "NAME() { this.CALLEE(); }\n", "function user(x: TYPE) { x.METHOD(); }\n",
        "step() { return this; }\n", "import { NAME } from './MODULE';\n", "NAME", "const NAME =",
        reexport="export * from './MODULE';\n",
        alias="type NAME = BASE;\n", relay="function NAME() { return CALLEE(); }\n"),
    "go": Language(
        "MODULE.go", "package app\nBODY", "func NAME() { CALLEE() }\n", "type NAME struct{}\nBODY",
        "type NAME struct{ *BASE }\nBODY", "func (x *TYPE) NAME() { x.CALLEE() }\n", "func user(x *TYPE) { x.METHOD() }\n",
        "func (x *TYPE) step() *TYPE { return x }\n", "", "NAME", "NAME :=", alias="type NAME = BASE\n",
        manifest=lambda _: {"go.mod": "module example.com/app\n"}),
    "rust": Language(
        "src/MODULE.rs", "IMPORTSBODY", "pub fn NAME() { CALLEE(); }\n", "trait NAME {\nBODY}\n", "trait NAME: BASE {\nBODY}\n",
        "fn NAME(&self) { self.CALLEE(); }\n", "fn user(x: &dyn TYPE) { x.METHOD(); }\n", "fn step(&self) -> &dyn TYPE;\n",
        "use crate::MODULE::NAME;\n", "NAME", "let NAME =", reexport="pub use crate::MODULE::*;\n", alias="use self::BASE as NAME;\n",
        manifest=lambda modules: {"Cargo.toml": '[package]\nname = "app"\n',
                                  "src/lib.rs": "".join(f"mod {module};\n" for module in modules)}),
    "java": Language(
        "app/MODULE.java", "package app;\nBODY", "static void NAME() { CALLEE(); }\n", "class NAME {\nBODY}\n",
        "class NAME extends BASE {\nBODY}\n", "void NAME() { CALLEE(); }\n", "class User { void user(TYPE x) { x.METHOD(); } }\n",
        "TYPE step() { return this; }\n", "", "MODULE.NAME", "var NAME =", holder="class MODULE {\nBODY}\n"),
    "cpp": Language(
        "MODULE.hpp", "IMPORTSBODY", "void NAME() { CALLEE(); }\n", "struct NAME {\nBODY};\n", "struct NAME : BASE {\nBODY};\n",
        "void NAME() { CALLEE(); }\n", "void user(TYPE x) { x.METHOD(); }\n", "TYPE& step() { return *this; }\n",
        '#include "MODULE.hpp"\n', "NAME", "auto NAME =", reexport='#include "MODULE.hpp"\n', alias="using NAME = BASE;\n",
        relay="auto NAME() { return CALLEE(); }\n"),
    "csharp": Language(
        "MODULE.cs", "namespace App;\nBODY", "public static void NAME() { CALLEE(); }\n", "class NAME {\nBODY}\n",
        "class NAME : BASE {\nBODY}\n", "public void NAME() { CALLEE(); }\n", "class User { void user(TYPE x) { x.METHOD(); } }\n",
        "public TYPE step() { return this; }\n", "", "MODULE.NAME", "var NAME =", holder="class MODULE {\nBODY}\n"),
    "kotlin": Language(
        "MODULE.kt", "package app\nBODY", "fun NAME() { CALLEE() }\n", "open class NAME {\nBODY}\n",
        "open class NAME : BASE() {\nBODY}\n", "fun NAME() { CALLEE() }\n", "fun user(x: TYPE) { x.METHOD() }\n",
        "fun step() = this\n", "", "NAME", "val NAME =", alias="typealias NAME = BASE\n", relay="fun NAME() = CALLEE()\n"),
    "swift": Language(
        "Sources/App/MODULE.swift", "BODY", "func NAME() { CALLEE() }\n", "class NAME {\nBODY}\n", "class NAME: BASE {\nBODY}\n",
        "func NAME() { CALLEE() }\n", "func user(x: TYPE) { x.METHOD() }\n", "func step() -> TYPE { return self }\n",
        "", "NAME", "let NAME =", alias="typealias NAME = BASE\n"),
    "php": Language(
        "MODULE.php", "<?php\nnamespace App;\nBODY", "function NAME() { CALLEE(); }\n", "class NAME {\nBODY}\n",
        "class NAME extends BASE {\nBODY}\n", "function NAME() { $this->CALLEE(); }\n",
        "function user(TYPE $x) { $x->METHOD(); }\n", "function step() { return $this; }\n", "", "NAME", "NAME =",
        arrow="->", sigil="$"),
    "ruby": Language(
        "MODULE.rb", "IMPORTSBODY", "def NAME\n  CALLEE()\nend\n", "class NAME\nBODYend\n", "class NAME < BASE\nBODYend\n",
        "def NAME\n  CALLEE()\nend\n", "def user\n  x = TYPE.new\n  x.METHOD()\nend\n", "def step\n  self\nend\n",
        "require_relative 'MODULE'\n", "NAME", "NAME =", alias="NAME = BASE\n", relay="def NAME\n  CALLEE()\nend\n"),
}


def fill(piece: str, **words: str) -> str:
    for word, text in words.items():
        piece = piece.replace(word, text)
    return piece


def project(language: Language, modules: dict[str, tuple[str, str]]) -> Files:
    """From each module's imports and body. The first file is the one that everything else rests on."""
    files = {fill(language.path, MODULE=name): fill(language.module, IMPORTS=imports, BODY=body)
             for name, (imports, body) in modules.items()}
    return files | language.manifest(modules)


def functions(language: Language, module: str, calls: Iterable[tuple[str, str]]) -> str:
    return fill(language.holder, MODULE=module, BODY="".join(fill(language.function, NAME=a, CALLEE=b) for a, b in calls))


def chain(size: int) -> list[tuple[str, str]]:
    """`user` calls down through `size` functions to `f0`, which calls itself."""
    return [("f0", "f0"), *((f"f{n}", f"f{n - 1}") for n in range(1, size)), ("user", f"f{size - 1}")]


def importer(language: Language, module: str, name: str, source: str, callee: str) -> tuple[str, str]:
    imports, written = (fill(piece, MODULE=source, NAME=callee) for piece in (language.imports, language.imported))
    return imports, functions(language, module, [(name, written)])


def first_module(language: Language) -> dict[str, tuple[str, str]]:
    return {"m0": ("", functions(language, "m0", [("f0", "f0")]))}


def methods(language: Language, owner: str, calls: Iterable[tuple[str, str]]) -> str:
    return "".join(fill(language.method, TYPE=owner, NAME=a, CALLEE=b) for a, b in calls)


def first_type(language: Language, more: str = "") -> str:
    return fill(language.type, NAME="T0", BODY=methods(language, "T0", [("f0", "f0")]) + more)


def one_file(language: Language, body: str, used_type: str, method: str = "f0") -> Files:
    return project(language, {"m0": ("", body + fill(language.user, TYPE=used_type, METHOD=method))})


def long_file(language: Language, size: int) -> Files:
    return project(language, {"m0": ("", functions(language, "m0", chain(size)))})


def large_class(language: Language, size: int) -> Files:
    return one_file(language, first_type(language, methods(language, "T0", chain(size)[1:-1])), "T0", f"f{size - 1}")


def call_chain(language: Language, size: int) -> Files:
    links = enumerate(chain(size)[1:], 1)
    return project(language, first_module(language) | {
        f"m{n}": importer(language, f"m{n}", name, f"m{n - 1}", callee) for n, (name, callee) in links})


def fluent_chain(language: Language, size: int) -> Files:
    return one_file(language, first_type(language, fill(language.step, TYPE="T0")), "T0", f"step(){language.arrow}" * size + "f0")


def long_function(language: Language, size: int) -> Files:
    """All on one line, each variable made from the one before."""
    names = [language.sigil + name for name in ("x", *(f"v{n}" for n in range(size)))]
    steps = "".join(f"{fill(language.local, NAME=new)} {old}{language.arrow}step(); " for old, new in pairwise(names))
    rest = f"step(); {steps}{names[-1]}{language.arrow}f0"
    return one_file(language, first_type(language, fill(language.step, TYPE="T0")), "T0", rest)


def namesakes(language: Language, size: int) -> Files:
    """Each file has a type with the same method, and calls it on something unknown."""
    def module(n: int) -> tuple[str, str]:
        owner = fill(language.type, NAME=f"T{n}", BODY=methods(language, f"T{n}", [("f0", "f0")]))
        return "", owner + functions(language, f"m{n}", [("user", f"unknown(){language.arrow}f0")])
    return project(language, {f"m{n}": module(n) for n in range(size)})


def return_chain(language: Language, size: int) -> Files:
    relays = "".join(fill(language.relay, NAME=name, CALLEE=callee) for name, callee in chain(size))
    return project(language, {"m0": ("", relays + functions(language, "m0", [("last", "user().f0")]))}) if relays else {}


def subtypes(language: Language, bases: dict[int, int]) -> str:
    """Each overrides one method, and calls one that only `T0` has."""
    return "".join(fill(language.subtype, NAME=f"T{n}", BASE=f"T{base}", BODY=methods(language, f"T{n}", [("own", "f0")]))
                   for n, base in bases.items())


def inheritance_chain(language: Language, size: int) -> Files:
    return one_file(language, first_type(language) + subtypes(language, {n + 1: n for n in range(size)}), f"T{size}")


def called_overrides(language: Language, size: int) -> Files:
    """A chain of overrides, each of which is called on its own type."""
    user = language.user.replace("user(", "userLEVEL(").replace("def user\n", "def userLEVEL\n").replace("User", "UserLEVEL")
    users = "".join(fill(user, LEVEL=str(n), TYPE=f"T{n}", METHOD="own") for n in range(1, size))
    types = first_type(language) + subtypes(language, {n + 1: n for n in range(size)})
    return one_file(language, types + users, f"T{size}", "own")


def many_subtypes(language: Language, size: int) -> Files:
    base = first_type(language, methods(language, "T0", [("own", "f0")]))
    return one_file(language, base + subtypes(language, {n + 1: 0 for n in range(size)}), "T0", "own")


def inheritance_cycle(language: Language, size: int) -> Files:
    return one_file(language, first_type(language) + subtypes(language, {n + 1: (n + 1) % size + 1 for n in range(size)}), "T1")


def alias_cycle(language: Language, size: int) -> Files:
    aliases = "".join(fill(language.alias, NAME=f"A{n}", BASE=f"A{(n + 1) % size}") for n in range(size))
    return one_file(language, first_type(language) + aliases, "A0") if aliases else {}


def reexports(language: Language, sources: dict[int, int]) -> Files:
    """Each module passes on all of another, and has a function of its own."""
    modules = {f"m{n}": (fill(language.reexport, MODULE=f"m{source}"), functions(language, f"m{n}", [(f"f{n}", f"f{n}")]))
               for n, source in sources.items()}
    user = importer(language, "last", "user", f"m{max(sources)}", "f0")
    return project(language, first_module(language) | modules | {"last": user}) if language.reexport else {}


def reexport_chain(language: Language, size: int) -> Files:
    return reexports(language, {n + 1: n for n in range(size)})


def reexport_cycle(language: Language, size: int) -> Files:
    return reexports(language, {n: (n - 1) % size for n in range(size)})


def barrel(language: Language, size: int) -> Files:
    """One module passes on all of the others, and as many files import a name from it."""
    modules = {f"m{n}": ("", functions(language, f"m{n}", [(f"f{n}", f"f{n}")])) for n in range(size)}
    users = {f"u{n}": importer(language, f"u{n}", f"g{n}" if n else "user", "every", f"f{n}") for n in range(size)}
    every = "".join(fill(language.reexport, MODULE=module) for module in modules)
    return project(language, modules | users | {"every": (every, "")}) if every else {}


def import_cycle(language: Language, size: int) -> Files:
    closing = importer(language, "m0", "f0", f"m{size}", "user")
    return call_chain(language, size) | {path: text for path, text in project(language, {"m0": closing}).items() if "m0" in path}


def large_folder(language: Language, size: int) -> Files:
    return project(language, first_module(language) | {
        f"m{n}": importer(language, f"m{n}", name, "m0", "f0") for n, (name, _) in enumerate(chain(size)[1:], 1)})


def deep_folders(language: Language, size: int) -> Files:
    """Each folder is inside the one before, and holds a few files."""
    files = long_file(language, 1)
    for n in range(1, 4 * size):
        path = fill(language.path, MODULE="d/" * (n // 4) + f"m{n}")
        files[path] = fill(language.module, IMPORTS="", BODY=functions(language, f"m{n}", [(f"f{n}", "f0")]))
    return files


# Each with a size that is large among real projects.
SHAPES: dict[str, tuple[Callable[[Language, int], Files], int]] = {
    "file": (long_file, 3000),
    "class": (large_class, 1000),
    "function": (long_function, 1000),
    "call-chain": (call_chain, 200),
    "fluent-chain": (fluent_chain, 200),
    "return-chain": (return_chain, 200),
    "inheritance-chain": (inheritance_chain, 30),
    "called-overrides": (called_overrides, 30),
    "subtypes": (many_subtypes, 500),
    "reexport-chain": (reexport_chain, 30),
    "barrel": (barrel, 200),
    "namesakes": (namesakes, 300),
    "folder": (large_folder, 1000),
    "deep-folders": (deep_folders, 30),
    "import-cycle": (import_cycle, 200),
    "inheritance-cycle": (inheritance_cycle, 30),
    "alias-cycle": (alias_cycle, 30),
    "reexport-cycle": (reexport_cycle, 30),
}
