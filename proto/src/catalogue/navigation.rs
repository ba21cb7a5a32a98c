use super::Meaning::{self, Place, Words};
use super::define::{choice, tools};
use super::{Needs, Root};

choice!(Direction { In = "in", Out = "out", Both = "both" });
choice!(SearchMode { Words = "words", Text = "text", Regex = "regex" });

tools! {
    NAVIGATION:

    ProjectOverview {
        name: "project_overview",
        command: "overview",
        description: "Frameworks, URLs, models, folders and entry points.",
        advice: "to get your bearings",
    } takes {
        root: Root,
    }

    CodeSearch {
        name: "code_search",
        command: "find",
        description: "Find definitions by words, or grep for text or a regex.",
        advice: "part of a name; with mode=text or regex, it is grep",
        needs: Needs::FullProfile,
        always_loaded: true,
    } takes {
        /// Words, part of a name, exact text or a regular expression
        query: String => means(Words),
        /// How to read the query. The default is `text` for one in double quotes or like `api/me`, if that is found, and otherwise `words`
        mode: Option<SearchMode>,
        /// Only this file, folder or glob. After `!`, all but that
        path: Option<String> => describe("Folder or glob"),
        /// The most rows in a list. The default is 10 for words, and otherwise 60
        limit: Option<usize>,
        /// Only this kind of symbol, such as class, function or method
        kind: Option<String>,
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    SymbolInfo {
        name: "symbol_info",
        command: "symbol",
        description: "A symbol's location, signature, doc, hierarchy and callees.",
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
        description: "Read symbols' bodies, files' lines or outlines.",
        advice: "several symbols in one call, not whole files",
        needs: Needs::FullProfile,
        always_loaded: true,
    } takes {
        target: Option<String> => describe("Symbol, file, folder or path:10-30").means(Place).positional(),
        /// Further targets, to read in the same call
        targets: Vec<String> => means(Place).positional(),
        /// The first line to read of a file
        start_line: Option<usize>,
        /// The last line to read of a file
        end_line: Option<usize>,
        /// List the symbols of the file, or of the folder's files, instead
        structure: bool => describe("Outline only"),
        /// The most lines of a body
        max_lines: usize => or(200),
        /// The most bytes of source, which the targets share; 32,000 at most
        source_bytes: Option<usize>,
        /// The most rows of an outline, and the most files of a folder
        limit: usize => or(200),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    CallGraph {
        name: "call_graph",
        command: "calls",
        description: "Callers and callees of a symbol or a request.",
        advice: "trace a request or function to the end: direction=out, source_bytes=12000",
        always_loaded: true,
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: String => means(Place),
        /// `in` for callers, `out` for callees
        direction: Direction => describe("in: callers").or_word("both"),
        /// How many calls to follow. The default is 1, 3 below a request's handler, and 8 for a trace
        depth: Option<usize>,
        /// Show the call chains to this symbol
        to: Option<String> => describe("Show the call chain to it").means(Place),
        /// Add the bodies of the symbol, its callees and its callers, up to this many bytes. Its callees are then traced to the end
        source_bytes: usize => describe("Trace, with bodies; try 12000").or(0),
        /// The most rows in a list
        limit: Option<usize>,
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ImpactAnalysis {
        name: "impact_analysis",
        command: "impact",
        description: "The callers and tests that a change to a symbol affects.",
        advice: "which tests to run if symbols change: tests=true",
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: Option<String> => means(Place).positional(),
        /// Further symbols that change with it
        symbols: Vec<String> => means(Place).positional(),
        /// Give only the test files, and search for them to the end
        tests: bool,
        /// How many steps of callers to follow
        max_depth: usize => or(2),
        /// The most rows in a list. The default is 40, and 150 with `tests`
        limit: Option<usize>,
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
        description: "HTTP routes and their handlers.",
        advice: "find the handler to trace",
        needs: Needs::FullProfile,
    } takes {
        query: Option<String> => describe("Words, or `POST /api/items/42`").means(Words).positional(),
        /// The most rows in a list
        limit: usize => or(100),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ModuleCycles {
        name: "module_cycles",
        command: "cycles",
        description: "Import cycles between files.",
    } takes {
        /// The most cycles to list
        max_cycles: usize => or(10),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    ActivateProject {
        name: "activate_project",
        description: "Set the project for later calls.",
        advice: "to move to another project or worktree",
    } takes {
        root: String => describe("Absolute path").means(Meaning::Root),
    }

    Reindex {
        name: "reindex",
        command: "reindex",
        description: "Wait for a full index. Edits need none.",
    } takes {
        /// Parse everything again
        full: bool,
        root: Root,
    }
}
