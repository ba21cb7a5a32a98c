//! Raises the marks until no candidate has a reason left to be live.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclId, Flags};
use fgd_graph::{File, Symbol};
use fgd_toolkit::{Context, ToolError};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::holds::{Hold, Holds};
use super::marks::{Liveness, Marks, Reach};
use super::packages::Packages;
use super::{evidence, files};

pub struct Outcome<'a, 'c> {
    pub marks: Marks<'c>,
    pub holds: Holds<'a, 'c>,
    /// For each symbol that only an unproved occurrence keeps live, its path and line.
    pub sightings: FxHashMap<Symbol<'c>, (&'c str, u32)>,
}

/// `others` are the files outside the product: tests, examples and migrations.
pub fn settle<'a, 'c>(
    product: &[File<'c>],
    others: &[File<'c>],
    packages: &'a Packages<'c>,
    context: &'c Context<'c>,
) -> Result<Outcome<'a, 'c>, ToolError> {
    let mut marks = Marks::new(context.graph(), product);
    for entry in files::entries(product, packages) {
        marks.raise(entry, Liveness::Live);
    }
    for (used, liveness) in used_by(others, context) {
        marks.note_use(used, liveness);
        marks.raise(Reach::Itself(used), liveness);
    }
    let symbols = || product.iter().flat_map(|file| file.symbols());
    for test in symbols().filter(|it| it.flags().contains(Flags::TEST)) {
        marks.raise(Reach::Itself(test), Liveness::Tested);
    }
    let modules = product.iter().map(|file| file.module());
    let listable = symbols().filter(|&it| marks.is_listable(it));
    let candidates = modules.chain(listable).map(Candidate::new);
    let mut search = Search {
        candidates: candidates.filter(|it| it.is_open(&marks)).collect(),
        marks,
        sightings: FxHashMap::default(),
    };

    let holds = Holds::new(product, packages, context);
    // Build files and settings name a workspace's package, and take nothing from it.
    let for_file = |module: Symbol<'c>| {
        if packages.is_internal_interface(module.file) {
            return Ok(Vec::new());
        }
        evidence::for_file(module.file, context)
    };
    // Each stage costs more than the one before, and sees only what that leaves.
    while search.round(Stage::Conventions, |symbol| Ok(holds.of(symbol)))?
        || search.round(Stage::Guesses, |symbol| {
            Ok(evidence::in_graph(symbol, context))
        })?
        || search.round(Stage::SymbolNames, |symbol| {
            evidence::in_text(symbol, context)
        })?
        || search.round(Stage::FileNames, for_file)?
    {
        context.check_cancelled()?;
    }
    Ok(Outcome {
        marks: search.marks,
        holds,
        sightings: search.sightings,
    })
}

/// All of a test, an example or a migration runs, and so does all that it uses.
fn used_by<'c>(users: &[File<'c>], context: &'c Context<'c>) -> Vec<(Symbol<'c>, Liveness)> {
    let used_by_one = |file: &File<'c>| {
        let liveness = match path::role(file.path()) {
            Role::Test => Liveness::Tested,
            _ => Liveness::Live,
        };
        let own = file.id();
        let targets = file.targets().filter(move |(id, _)| id.file != own);
        targets.filter_map(move |(id, _)| Some((context.graph().symbol(id)?, liveness)))
    };
    users.par_iter().flat_map_iter(used_by_one).collect()
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    New,
    Conventions,
    Guesses,
    SymbolNames,
    FileNames,
}

struct Candidate<'c> {
    symbol: Symbol<'c>,
    examined: Stage,
    holds: Vec<Hold<'c>>,
}

impl<'c> Candidate<'c> {
    fn new(symbol: Symbol<'c>) -> Candidate<'c> {
        Candidate {
            symbol,
            examined: Stage::New,
            holds: Vec::new(),
        }
    }

    fn is_file(&self) -> bool {
        self.symbol.decl == DeclId::MODULE
    }

    /// A live file stays a candidate, since a hold on it makes all of its symbols live.
    fn is_open(&self, marks: &Marks<'c>) -> bool {
        let is_live = |symbol| marks.of(symbol) == Liveness::Live;
        if self.is_file() {
            let mut top_level = self
                .symbol
                .file
                .symbols()
                .filter(|it| it.parent().is_none());
            // A file that only re-exports stands for the symbols of others.
            let is_barrel = self.symbol.file.symbols().len() == 0;
            return is_barrel
                || !is_live(self.symbol)
                || top_level.any(|it| !is_live(it) && marks.is_listable(it));
        }
        !is_live(self.symbol)
    }

    /// How live a hold can make it. A method that may be called needs an instance, so it revives
    /// no dead type.
    fn ceiling(&self, marks: &Marks<'c>) -> Liveness {
        let owner = self.symbol.declaring_type();
        let owner = owner.filter(|&it| marks.is_listable(it));
        owner.map_or(Liveness::Live, |owner| marks.of(owner))
    }

    /// Makes it as live as its holds say. Says whether it has become more live.
    fn apply_holds(&self, marks: &mut Marks<'c>) -> bool {
        let before = marks.of(self.symbol);
        let ceiling = self.ceiling(marks);
        let itself = Reach::Itself(self.symbol);
        for &hold in &self.holds {
            match hold {
                Hold::Entry => marks.raise(itself, Liveness::Live),
                Hold::Unnamed => marks.raise(itself, ceiling),
                Hold::Beside(other) => marks.raise(itself, marks.of(other).min(ceiling)),
                Hold::Named(liveness, _) => {
                    marks.raise(Reach::Whole(self.symbol), liveness.min(ceiling))
                }
            }
        }
        marks.of(self.symbol) > before
    }
}

struct Search<'c> {
    candidates: Vec<Candidate<'c>>,
    marks: Marks<'c>,
    sightings: FxHashMap<Symbol<'c>, (&'c str, u32)>,
}

impl<'c> Search<'c> {
    /// Examines the candidates that have not passed this stage, and applies every hold. Says whether
    /// anything became more live.
    fn round(
        &mut self,
        stage: Stage,
        examine: impl Fn(Symbol<'c>) -> Result<Vec<Hold<'c>>, ToolError> + Sync,
    ) -> Result<bool, ToolError> {
        let Search {
            candidates,
            marks,
            sightings,
        } = self;
        // The later stages can do nothing for a method while its type is dead.
        let can_gain =
            |it: &Candidate<'c>| stage == Stage::Conventions || it.ceiling(marks) > Liveness::Dead;
        let unexamined = candidates.par_iter_mut();
        let unexamined = unexamined.filter(|it| it.examined < stage && can_gain(it));
        unexamined.try_for_each(|candidate| {
            let is_concerned = if stage == Stage::FileNames {
                candidate.is_file() && marks.has_more_on_offer(candidate.symbol)
            } else {
                !candidate.is_file()
            };
            if is_concerned {
                candidate.holds.extend(examine(candidate.symbol)?);
            }
            candidate.examined = stage;
            Ok::<_, ToolError>(())
        })?;
        let mut has_raised = false;
        for candidate in candidates.iter() {
            has_raised |= candidate.apply_holds(marks);
            if let Some(&Hold::Named(Liveness::Live, Some(place))) = candidate.holds.last() {
                sightings.insert(candidate.symbol, place);
            }
        }
        let before = candidates.len();
        candidates.retain(|candidate| candidate.is_open(marks));
        Ok(has_raised || candidates.len() < before)
    }
}
