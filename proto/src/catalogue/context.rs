use super::{Needs, Parameter, Tool};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "fast_context_search",
        command: "search",
        description: "Ask in plain words, or paste an error: get the relevant files, line ranges and grep keywords.",
        advice: "where something is done, when you know no name",
        parameters: &[
            Parameter::text("query", "").required(),
            Parameter::text("project_path", "Other project or subfolder"),
            Parameter::count("tree_depth", "").or(3).between(1, 6),
            Parameter::count("max_turns", "").between(1, 5),
            Parameter::count("max_results", "").or(10).between(1, 30),
            Parameter::texts("exclude_paths", "Globs"),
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
