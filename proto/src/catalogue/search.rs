use super::Meaning::Words;
use super::define::tools;
use super::{Needs, Root};

tools! {
    SEARCH:

    FastContextSearch {
        name: "fast_context_search",
        command: "search",
        description: "Find code by a question or an error message. Always add `names`.",
        advice: "where something is done, when you know no name",
        always_loaded: true,
        asks_model: true,
    } takes {
        /// A question, or an error message
        query: String => means(Words),
        /// Names that you guess the code uses: functions, types, files. A wrong guess is harmless
        names: Vec<String> => describe("3-6 guessed identifiers; wrong ones are harmless"),
        /// Other project or subfolder
        project_path: Root,
        /// For a model backend: how many folders deep its first listing goes
        tree_depth: usize => or(3).between(1, 6),
        /// For a model backend: how many rounds of commands it gets
        max_turns: Option<usize> => between(1, 5),
        /// The most files to list
        max_results: usize => or(10).between(1, 30),
        /// Add the lines that were found, up to this many bytes
        source_bytes: usize => describe("Add the code; try 6000").or(0),
        /// Globs for paths to leave out
        exclude_paths: Vec<String>,
    }

    ExtractWindsurfKey {
        name: "extract_windsurf_key",
        description: "Say where a Windsurf key was found, and show it masked.",
        needs: Needs::WindsurfBackend,
    } takes {}
}
