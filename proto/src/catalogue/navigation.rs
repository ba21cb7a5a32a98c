use super::Meaning::{self, Place, Words};
use super::define::{choice, tools};
use super::{Needs, Root};

choice!(Direction { In = "in", Out = "out", Both = "both" });

tools! {
    NAVIGATION:

    ProjectOverview {
        name: "project_overview",
        command: "overview",
        description: "Main folders, how they depend on each other, entry points and most used \
            symbols.",
        advice: "first, in a project that is new to you",
    } takes {
        root: Root,
    }

    CodeSearch {
        name: "code_search",
        command: "find",
        description: "Find definitions by words in their name, signature, comments or strings.",
        advice: "you know part of a name",
        needs: Needs::FullProfile,
        always_loaded: true,
    } takes {
        /// Words, or part of a name
        query: String => means(Words),
        /// The most rows in a list
        limit: usize => or(10),
        /// Only this kind of symbol, such as class, function or method
        kind: Option<String> => describe("Such as class, function, method"),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    SymbolInfo {
        name: "symbol_info",
        command: "symbol",
        description: "A symbol's location, signature, doc, hierarchy and callees.",
        advice: "what a symbol is",
        needs: Needs::FullProfile,
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: String => means(Place),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ReadCode {
        name: "read_code",
        command: "read",
        description: "Read a symbol's body, a file's lines or a file's outline.",
        advice: "read one symbol, not its whole file",
        needs: Needs::FullProfile,
        always_loaded: true,
    } takes {
        target: String => describe("Symbol or file").means(Place),
        /// The first line to read of a file
        start_line: Option<usize>,
        /// The last line to read of a file
        end_line: Option<usize>,
        /// List the file's symbols instead
        structure: bool => describe("Outline only"),
        /// The most lines of a body
        max_lines: usize => describe("Of a body").or(200),
        /// The most rows of an outline
        limit: usize => describe("Of an outline").or(200),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    CallGraph {
        name: "call_graph",
        command: "calls",
        description: "Callers and callees of a symbol, resolved by type, with each call's line \
            and text.",
        advice: "who calls it, what it calls, or how it reaches another",
        always_loaded: true,
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: String => means(Place),
        /// `in` for callers, `out` for callees
        direction: Direction => describe("in: callers").or_word("both"),
        /// How many calls to follow
        depth: usize => or(1),
        to: Option<String> => describe("Show the call chain to this symbol").means(Place),
        /// The most rows in a list
        limit: Option<usize>,
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ImpactAnalysis {
        name: "impact_analysis",
        command: "impact",
        description: "What changing a symbol affects: direct and indirect callers, tests, \
            importers.",
        advice: "before you change a symbol",
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: String => means(Place),
        /// How many steps of callers to follow
        max_depth: usize => or(2),
        /// The most rows in a list
        limit: usize => or(40),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    FileDeps {
        name: "file_deps",
        command: "deps",
        description: "What a file imports, and what imports it.",
        advice: "before you move or split a file",
    } takes {
        /// A file, or the end of its path
        path: String => means(Place),
        /// The most rows in a list
        limit: usize => or(30),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    Routes {
        name: "routes",
        command: "routes",
        description: "HTTP routes and their handlers. A request also works as a symbol.",
        advice: "what handles a URL",
        needs: Needs::FullProfile,
    } takes {
        query: Option<String> => describe("Words, or `POST /api/items/42`").means(Words),
        /// The most rows in a list
        limit: usize => or(100),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ModuleCycles {
        name: "module_cycles",
        command: "cycles",
        description: "Import cycles between files, and the imports that close them.",
    } takes {
        /// The most cycles to list
        max_cycles: usize => or(10),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ActivateProject {
        name: "activate_project",
        description: "Set the project that later calls are about.",
        advice: "when you move to another project or worktree",
    } takes {
        root: String => describe("Absolute path").means(Meaning::Root),
    }

    Reindex {
        name: "reindex",
        command: "reindex",
        description: "Wait for a complete index. Edits are seen without it.",
    } takes {
        full: bool => describe("Parse everything again"),
        root: Root,
    }
}
