use super::Meaning::Place;
use super::define::{choice, tools};
use super::{Needs, Root};

choice!(NoteKind {
    Decision = "decision",
    Warning = "warning",
    Todo = "todo",
    Context = "context",
    Adr = "adr",
});

tools! {
    HISTORY:

    Changes {
        name: "changes",
        command: "changes",
        description: "What the edits changed and broke, and the tests to run.",
        advice: "after editing, to see what broke and which tests to run",
        always_loaded: true,
    } takes {
        /// Compare with this git revision instead of HEAD
        base: Option<String> => describe("Git revision; default HEAD"),
        /// Compare with this checkpoint
        since: Option<String> => describe("A checkpoint").needs(Needs::Memory),
        /// With `since`: a later checkpoint, instead of the present
        to: Option<String> => needs(Needs::Memory),
        /// The most rows in a list
        limit: usize => or(50),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    Checkpoint {
        name: "checkpoint",
        command: "checkpoint",
        description: "Save the graph, to compare with later.",
        advice: "before a refactoring, for changes(since)",
        needs: Needs::Memory,
        writes: true,
    } takes {
        /// Its name
        label: String,
        /// A git revision to record beside it
        r#ref: Option<String>,
        root: Root,
    }

    Remember {
        name: "remember",
        command: "remember",
        description: "Keep a note on code. It follows renames.",
        advice: "a decision or trap that the code does not show",
        needs: Needs::Memory,
        writes: true,
    } takes {
        anchor: String => describe("Symbol, path or `project`").means(Place),
        /// The note's text
        body: String,
        /// What sort of note it is
        kind: NoteKind => or_word("context"),
        /// Who or what it comes from
        source: Option<String>,
        root: Root,
    }

    Recall {
        name: "recall",
        command: "recall",
        description: "Read notes, newest first.",
        advice: "what was learned here before",
        needs: Needs::Memory,
    } takes {
        anchor: Option<String> => describe("Symbol or path; default all").means(Place).positional(),
        /// Words in the body
        query: Option<String>,
        /// Only notes of this kind
        kind: Option<NoteKind>,
        /// Also notes whose code is gone
        include_orphans: bool,
        /// The most rows in a list
        limit: usize => or(50),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    Forget {
        name: "forget",
        command: "forget",
        description: "Delete a note.",
        needs: Needs::Memory,
        writes: true,
        destructive: true,
    } takes {
        /// The note's number
        id: usize,
        root: Root,
    }
}
