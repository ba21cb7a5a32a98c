use super::{LIMIT, Needs, OFFSET, Parameter, ROOT, Tool};

const NOTE_KINDS: &[&str] = &["decision", "warning", "todo", "context", "adr"];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "changes",
        command: "changes",
        description: "What the edits broke, the symbols changed, their callers and the tests to \
             run.",
        advice: "after editing, to see what broke and which tests to run",
        parameters: &[
            Parameter::text("base", "Git revision; default HEAD")
                .help("Compare with this git revision instead of HEAD"),
            Parameter::text("since", "Compare with this checkpoint").needs(Needs::Memory),
            Parameter::text("to", "A later checkpoint")
                .help("With `since`: a later checkpoint, instead of the present")
                .needs(Needs::Memory),
            LIMIT.or(50),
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
        parameters: &[
            Parameter::text("label", "").help("Its name").required(),
            Parameter::text("ref", "Only recorded").help("A git revision to record beside it"),
            ROOT,
        ],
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
            Parameter::text("body", "")
                .help("The note's text")
                .required(),
            Parameter::choice("kind", "", NOTE_KINDS, Some("context"))
                .help("What sort of note it is"),
            Parameter::text("source", "").help("Who or what it comes from"),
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
            Parameter::choice("kind", "", NOTE_KINDS, None).help("Only notes of this kind"),
            Parameter::switch("include_orphans", "").help("Also notes whose code is gone"),
            LIMIT.or(50),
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
        parameters: &[
            Parameter::count("id", "")
                .help("The note's number")
                .required(),
            ROOT,
        ],
        needs: Needs::Memory,
        writes: true,
        ..Tool::PLAIN
    },
];
