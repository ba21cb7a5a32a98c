use super::Meaning::Place;
use super::define::{choice, tools};
use super::{Needs, Root};

choice!(AccessKind { Read = "read", Write = "write" });

tools! {
    REFACTORING:

    References {
        name: "references",
        command: "refs",
        description: "Each line that grep -w finds for a name: proved, possible or a mention.",
        advice: "all calls and uses, as for a new signature; access=write: who sets a field",
        always_loaded: true,
    } takes {
        /// A symbol, or any word such as an environment variable
        symbol: Option<String> => means(Place).positional(),
        /// Further symbols or words, each answered in turn
        symbols: Vec<String> => means(Place).positional(),
        /// Only the reads, or only the writes
        access: Option<AccessKind>,
        /// Also list comments, docs and other things of the same name
        all: bool => describe("Also comments"),
        /// The most rows on a page
        limit: usize => or(50),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    Rename {
        name: "rename",
        command: "rename",
        description: "Rename a symbol everywhere. Previews unless apply is set.",
        advice: "give apply=true at once; it stops if anything is in doubt",
        needs: Needs::FullProfile,
        writes: true,
        destructive: true,
    } takes {
        /// `name`, `Class.method`, `path#name` or `path:line`
        symbol: String => means(Place),
        /// The new name
        to: String,
        /// Write the edits
        apply: bool,
        /// Which possible uses and mentions to edit too: `none`, `siblings`, `all`, or places such as `a.py:3`
        include: Vec<String> => describe("Unproved uses to edit too: none, siblings, all, or path:line"),
        /// The most rows on a page
        limit: usize => or(50),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }

    Unused {
        name: "unused",
        command: "unused",
        description: "Dead symbols and files, and those that only tests use.",
        advice: "dead code; path narrows it",
        needs: Needs::FullProfile,
    } takes {
        /// Only what is in this file or folder
        path: Option<String> => means(Place).positional(),
        /// Only this kind, such as file, class, function or method
        kind: Option<String>,
        /// The most rows on a page
        limit: usize => or(100),
        /// How many rows to skip
        offset: usize => or(0),
        root: Root,
    }
}
