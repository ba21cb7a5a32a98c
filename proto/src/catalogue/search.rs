use super::Meaning::Words;
use super::define::tools;
use super::{Needs, Root};

tools! {
    SEARCH:

    FastContextSearch {
        name: "fast_context_search",
        command: "search",
        description: "Ask in plain words, or paste an error: get the likeliest files and \
            lines. Always add `names`.",
        advice: "where something is done, when you know no name",
        always_loaded: true,
        asks_model: true,
    } takes {
        /// A question, or an error message
        query: String => means(Words),
        /// Names that you guess the code uses: functions, types, files. A wrong guess is harmless
        names: Vec<String> => describe("3-6 identifiers that you guess the code uses; wrong ones are harmless"),
        project_path: Root => describe("Other project or subfolder"),
        /// For a model backend: how many folders deep its first listing goes
        tree_depth: usize => or(3).between(1, 6),
        /// For a model backend: how many rounds of commands it gets
        max_turns: Option<usize> => between(1, 5),
        /// The most files to list
        max_results: usize => or(10).between(1, 30),
        /// Globs for paths to leave out
        exclude_paths: Vec<String> => describe("Globs"),
    }

    ExtractWindsurfKey {
        name: "extract_windsurf_key",
        description: "Say where a Windsurf key was found, and show it masked.",
        needs: Needs::WindsurfBackend,
    } takes {}
}
