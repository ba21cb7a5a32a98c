use super::{LIMIT, Needs, OFFSET, Parameter, ROOT, Tool};

const SYMBOL: Parameter = Parameter::text("symbol", "")
    .help("`name`, `Class.method`, `path#name` or `path:line`")
    .required();

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "project_overview",
        command: "overview",
        description: "Main folders, how they depend on each other, entry points and most used \
             symbols.",
        advice: "first, in a project that is new to you",
        parameters: &[ROOT],
        ..Tool::PLAIN
    },
    Tool {
        name: "code_search",
        command: "find",
        description: "Find definitions by words in their name, signature, comments or strings.",
        advice: "you know part of a name",
        parameters: &[
            Parameter::text("query", "")
                .help("Words, or part of a name")
                .required(),
            LIMIT.or(10),
            Parameter::text("kind", "Such as class, function, method")
                .help("Only this kind of symbol, such as class, function or method"),
            OFFSET,
            ROOT,
        ],
        needs: Needs::FullProfile,
        ..Tool::PLAIN
    },
    Tool {
        name: "symbol_info",
        command: "symbol",
        description: "A symbol's location, signature, doc, hierarchy and callees.",
        advice: "what a symbol is",
        parameters: &[SYMBOL, OFFSET, ROOT],
        needs: Needs::FullProfile,
        ..Tool::PLAIN
    },
    Tool {
        name: "read_code",
        command: "read",
        description: "Read a symbol's body, a file's lines or a file's outline.",
        advice: "read one symbol, not its whole file",
        parameters: &[
            Parameter::text("target", "Symbol or file").required(),
            Parameter::count("start_line", "").help("The first line to read of a file"),
            Parameter::count("end_line", "").help("The last line to read of a file"),
            Parameter::switch("structure", "Outline only").help("List the file's symbols instead"),
            Parameter::count("max_lines", "Of a body")
                .help("The most lines of a body")
                .or(200),
            Parameter::count("limit", "Of an outline")
                .help("The most rows of an outline")
                .or(200),
            OFFSET,
            ROOT,
        ],
        needs: Needs::FullProfile,
        ..Tool::PLAIN
    },
    Tool {
        name: "call_graph",
        command: "calls",
        description: "Callers and callees of a symbol, resolved by type, with each call's line \
             and text.",
        advice: "who calls it, what it calls, or how it reaches another",
        parameters: &[
            SYMBOL,
            Parameter::choice(
                "direction",
                "in: callers",
                &["in", "out", "both"],
                Some("both"),
            )
            .help("`in` for callers, `out` for callees"),
            Parameter::count("depth", "")
                .help("How many calls to follow")
                .or(1),
            Parameter::text("to", "Show the call chain to this symbol"),
            LIMIT,
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "impact_analysis",
        command: "impact",
        description: "What changing a symbol affects: direct and indirect callers, tests, \
             importers.",
        advice: "before you change a symbol",
        parameters: &[
            SYMBOL,
            Parameter::count("max_depth", "")
                .help("How many steps of callers to follow")
                .or(2),
            LIMIT.or(40),
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "file_deps",
        command: "deps",
        description: "What a file imports, and what imports it.",
        advice: "before you move or split a file",
        parameters: &[
            Parameter::text("path", "")
                .help("A file, or the end of its path")
                .required(),
            LIMIT,
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "module_cycles",
        command: "cycles",
        description: "Import cycles between files, and the imports that close them.",
        parameters: &[
            Parameter::count("max_cycles", "")
                .help("The most cycles to list")
                .or(10),
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "activate_project",
        description: "Set the project that later calls are about.",
        advice: "when you move to another project or worktree",
        parameters: &[Parameter::text("root", "Absolute path").required()],
        ..Tool::PLAIN
    },
    Tool {
        name: "reindex",
        command: "reindex",
        description: "Wait for a complete index. Edits are seen without it.",
        parameters: &[Parameter::switch("full", "Parse everything again"), ROOT],
        ..Tool::PLAIN
    },
];
