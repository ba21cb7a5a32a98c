use super::{Needs, OFFSET, Parameter, ROOT, Tool};

const NOTE_KINDS: &[&str] = &["decision", "warning", "todo", "context", "adr"];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "changes",
        command: "changes",
        description: "What the edits broke, the symbols changed, their callers and the tests to run.",
        advice: "after editing, to see what broke and which tests to run",
        parameters: &[
            Parameter::text("base", "Git revision; default HEAD"),
            Parameter::text("since", "Compare with this checkpoint").needs(Needs::Memory),
            Parameter::text("to", "A later checkpoint").needs(Needs::Memory),
            Parameter::count("limit", "").or(50),
            OFFSET,
            ROOT,
        ],
        ..Tool::PLAIN
    },
    Tool {
        name: "checkpoint",
        command: "checkpoint",
        description: "Save the graph under a label, for changes(since).",
        advice: "before a refactoring",
        parameters: &[Parameter::text("label", "").required(), Parameter::text("ref", "Only recorded"), ROOT],
        needs: Needs::Memory,
        writes: true,
        ..Tool::PLAIN
    },
    Tool {
        name: "remember",
        command: "remember",
        description: "Keep a note on a symbol, file, folder or the project. It follows renames.",
        advice: "a decision or trap that the code does not show",
        parameters: &[
            Parameter::text("anchor", "Symbol, path or `project`").required(),
            Parameter::text("body", "").required(),
            Parameter::choice("kind", "", NOTE_KINDS, Some("context")),
            Parameter::text("source", ""),
            ROOT,
        ],
        needs: Needs::Memory,
        writes: true,
        ..Tool::PLAIN
    },
    Tool {
        name: "recall",
        command: "recall",
        description: "Read notes, newest first.",
        advice: "what was learned here before",
        parameters: &[
            Parameter::text("anchor", "Symbol or path; default all").positional(),
            Parameter::text("query", "Words in the body"),
            Parameter::choice("kind", "", NOTE_KINDS, None),
            Parameter::switch("include_orphans", ""),
            Parameter::count("limit", "").or(50),
            OFFSET,
            ROOT,
        ],
        needs: Needs::Memory,
        ..Tool::PLAIN
    },
    Tool {
        name: "forget",
        command: "forget",
        description: "Delete a note, and return it.",
        parameters: &[Parameter::count("id", "").required(), ROOT],
        needs: Needs::Memory,
        writes: true,
        ..Tool::PLAIN
    },
];
