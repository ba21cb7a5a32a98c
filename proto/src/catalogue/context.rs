use super::{Needs, Parameter, Tool};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "fast_context_search",
        command: "search",
        description: "Ask in plain words, or paste an error: get the relevant files, line \
             ranges and grep keywords.",
        advice: "where something is done, when you know no name",
        parameters: &[
            Parameter::text("query", "")
                .help("A question, or an error message")
                .required(),
            Parameter::text("project_path", "Other project or subfolder"),
            Parameter::count("tree_depth", "")
                .help("For a model backend: how many folders deep its first listing goes")
                .or(3)
                .between(1, 6),
            Parameter::count("max_turns", "")
                .help("For a model backend: how many rounds of commands it gets")
                .between(1, 5),
            Parameter::count("max_results", "")
                .help("The most files to list")
                .or(10)
                .between(1, 30),
            Parameter::texts("exclude_paths", "Globs").help("Globs for paths to leave out"),
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "extract_windsurf_key",
        description: "Say where a Windsurf key was found, and show it masked.",
        needs: Needs::WindsurfBackend,
        ..Tool::PLAIN
    },
];
