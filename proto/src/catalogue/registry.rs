use super::{LIMIT, Needs, OFFSET, Parameter, Tool};

const REMOTE: Tool = Tool {
    needs: Needs::FullProfile,
    open_world: true,
    ..Tool::PLAIN
};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "list_repos",
        command: "repos",
        description: "List the public registry of published code graphs.",
        parameters: &[
            Parameter::text("format", "").help("Only graphs in this format"),
            Parameter::text("tag", "").help("Only entries with this tag"),
            Parameter::text("status", "").help("Only entries with this status"),
            LIMIT,
            OFFSET,
        ],
        ..REMOTE
    },
    Tool {
        name: "find_graph_for_repo",
        command: "repo",
        description: "Find a repository's published graph; by default this project's.",
        advice: "a published graph of a repository that is not on disk",
        parameters: &[
            Parameter::text("id", "owner/repo").positional(),
            Parameter::text("github_url", "").help("The repository's address, instead of `id`"),
        ],
        ..REMOTE
    },
    Tool {
        name: "get_graph",
        command: "graph",
        description: "A published graph: whole if small, else a summary and a page of nodes.",
        parameters: &[
            Parameter::text("id", "owner/repo").required(),
            Parameter::text("kind", "").help("Only nodes of this kind"),
            Parameter::text("query", "").help("Only nodes that match this text"),
            Parameter::text("node", "Show its edges").help("Show this node's edges"),
            LIMIT,
            OFFSET,
        ],
        ..REMOTE
    },
    Tool {
        name: "search_concepts",
        command: "concepts",
        description: "Search published graphs, or one of them.",
        parameters: &[
            Parameter::text("query", "")
                .help("The text to look for")
                .required(),
            Parameter::text("id", "owner/repo"),
            LIMIT,
            OFFSET,
        ],
        ..REMOTE
    },
];
