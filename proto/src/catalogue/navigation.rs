use super::{Needs, OFFSET, Parameter, ROOT, Tool};

const SYMBOL: Parameter = Parameter::text("symbol", "").required();

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "project_overview",
        command: "overview",
        description: "Main folders, how they depend on each other, entry points and most used symbols.",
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
            Parameter::text("query", "").required(),
            Parameter::count("limit", "").or(10),
            Parameter::text("kind", "Such as class, function, method"),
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
            Parameter::count("start_line", ""),
            Parameter::count("end_line", ""),
            Parameter::switch("structure", "Outline only"),
            Parameter::count("max_lines", "Of a body").or(200),
            Parameter::count("limit", "Of an outline").or(200),
            OFFSET,
            ROOT,
        ],
        needs: Needs::FullProfile,
        ..Tool::PLAIN
    },
    Tool {
        name: "call_graph",
        command: "calls",
        description: "Callers and callees of a symbol, resolved by type, with each call's line and text.",
        advice: "who calls it, what it calls, or how it reaches another",
        parameters: &[
            SYMBOL,
            Parameter::choice("direction", "in: callers", &["in", "out", "both"], Some("both")),
            Parameter::count("depth", "").or(1),
            Parameter::text("to", "Show the call chain to this symbol"),
            Parameter::count("limit", ""),
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "impact_analysis",
        command: "impact",
        description: "What changing a symbol affects: direct and indirect callers, tests, importers.",
        advice: "before you change a symbol",
        parameters: &[
            SYMBOL,
            Parameter::count("max_depth", "").or(2),
            Parameter::count("limit", "").or(40),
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
        parameters: &[Parameter::text("path", "").required(), Parameter::count("limit", ""), OFFSET, ROOT],
        ..Tool::PLAIN
    },
    Tool {
        name: "module_cycles",
        command: "cycles",
        description: "Import cycles between files, and the imports that close them.",
        parameters: &[Parameter::count("max_cycles", "").or(10), OFFSET, ROOT],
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
