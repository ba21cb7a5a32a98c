use super::{Needs, OFFSET, Parameter, Tool};

const REMOTE: Tool = Tool { needs: Needs::FullProfile, open_world: true, ..Tool::PLAIN };
const LIMIT: Parameter = Parameter::count("limit", "");

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "list_repos",
        command: "repos",
        description: "List the public registry of published code graphs.",
        parameters: &[
            Parameter::text("format", ""),
            Parameter::text("tag", ""),
            Parameter::text("status", ""),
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
        parameters: &[Parameter::text("id", "owner/repo").positional(), Parameter::text("github_url", "")],
        ..REMOTE
    },
    Tool {
        name: "get_graph",
        command: "graph",
        description: "A published graph: whole if small, else a summary and a page of nodes.",
        parameters: &[
            Parameter::text("id", "owner/repo").required(),
            Parameter::text("kind", ""),
            Parameter::text("query", ""),
            Parameter::text("node", "Show its edges"),
            LIMIT,
            OFFSET,
        ],
        ..REMOTE
    },
    Tool {
        name: "search_concepts",
        command: "concepts",
        description: "Search published graphs, or one of them.",
        parameters: &[Parameter::text("query", "").required(), Parameter::text("id", "owner/repo"), LIMIT, OFFSET],
        ..REMOTE
    },
];
