use super::Meaning::Words;
use super::Needs;
use super::define::tools;

tools! {
    REGISTRY:

    ListRepos {
        name: "list_repos",
        command: "repos",
        description: "List published code graphs.",
        needs: Needs::FullProfile,
        open_world: true,
    } takes {
        /// Only graphs in this format
        format: Option<String>,
        /// Only entries with this tag
        tag: Option<String>,
        /// Only entries with this status
        status: Option<String>,
        /// The most rows in a list
        limit: Option<usize>,
        /// How many rows to skip
        offset: usize => or(0),
    }

    FindGraphForRepo {
        name: "find_graph_for_repo",
        command: "repo",
        description: "Find a repository's published graph; by default this project's.",
        advice: "a published graph of a repository that is not on disk",
        needs: Needs::FullProfile,
        open_world: true,
    } takes {
        id: Option<String> => describe("owner/repo").positional(),
        /// The repository's address, instead of `id`
        github_url: Option<String>,
    }

    GetGraph {
        name: "get_graph",
        command: "graph",
        description: "Read a published graph.",
        needs: Needs::FullProfile,
        open_world: true,
    } takes {
        id: String => describe("owner/repo"),
        /// Only nodes of this kind
        kind: Option<String>,
        /// Only nodes that match this text
        query: Option<String>,
        /// Show this node's edges
        node: Option<String> => describe("Show its edges"),
        /// The most rows in a list
        limit: Option<usize>,
        /// How many rows to skip
        offset: usize => or(0),
    }

    SearchConcepts {
        name: "search_concepts",
        command: "concepts",
        description: "Search published graphs, or one of them.",
        needs: Needs::FullProfile,
        open_world: true,
    } takes {
        /// The text to look for
        query: String => means(Words),
        id: Option<String> => describe("owner/repo"),
        /// The most rows in a list
        limit: Option<usize>,
        /// How many rows to skip
        offset: usize => or(0),
    }
}
