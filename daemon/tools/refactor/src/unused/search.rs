//! Raises the marks until no candidate has a reason left to be live.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclId, Flags};
use fgd_graph::{File, Symbol};
use fgd_toolkit::{Context, ToolError};
use rayon::prelude::*;

use super::holds::{Hold, Holds};
use super::marks::{Liveness, Marks, Reach, is_listable};
use super::packages::Packages;
use super::{evidence, files};

pub fn settle<'c>(
    packages: &Packages<'c>,
    context: &'c Context<'c>,
) -> Result<Marks<'c>, ToolError> {
    let graph = context.graph();
    let is_product = |file: &File<'_>| path::role(file.path()) <= Role::Other;
    let (product, others): (Vec<_>, Vec<_>) = graph.files().partition(is_product);
    let mut marks = Marks::new(graph, &product);
    for entry in files::entries(&product, packages) {
        marks.raise(entry, Liveness::Live);
    }
    for file in others {
        mark_user(file, &mut marks, context);
    }
    let symbols = || product.iter().flat_map(|file| file.symbols());
    for test in symbols().filter(|it| it.flags().contains(Flags::TEST)) {
        marks.raise(Reach::Itself(test), Liveness::Tested);
    }

    let modules = product.iter().map(|file| file.module());
    let mut candidates = Vec::from_iter(modules.chain(symbols()).map(Candidate::new));
    candidates.retain(|it| it.is_open(&marks) && (it.is_file() || is_listable(it.symbol)));
    let holds = Holds::new(&product, packages, context);
    loop {
        context.check_cancelled()?;
        // Evidence costs reading files, so it is sought only for what the conventions leave.
        let has_raised = round(&mut candidates, &mut marks, Stage::Conventions, |symbol| {
            Ok(holds.of(symbol))
        })? || round(&mut candidates, &mut marks, Stage::Evidence, |symbol| {
            evidence::of(symbol, context)
        })?;
        if !has_raised {
            return Ok(marks);
        }
    }
}

/// All of a test, an example or a migration runs, and so does all that it uses.
fn mark_user<'c>(file: File<'c>, marks: &mut Marks<'c>, context: &'c Context<'c>) {
    let liveness = match path::role(file.path()) {
        Role::Test => Liveness::Tested,
        _ => Liveness::Live,
    };
    let targets = file.targets().filter(|(id, _)| id.file != file.id());
    for target in targets.filter_map(|(id, _)| context.graph().symbol(id)) {
        marks.raise(Reach::Itself(target), liveness);
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    New,
    Conventions,
    Evidence,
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
                || top_level.any(|it| !is_live(it) && is_listable(it));
        }
        !is_live(self.symbol)
    }

    /// Makes it as live as its holds say. Says whether it has become more live.
    fn apply_holds(&self, marks: &mut Marks<'c>) -> bool {
        let before = marks.of(self.symbol);
        // A method that may be called needs an instance, so it revives no dead type.
        let owner = self.symbol.declaring_type().filter(|&it| is_listable(it));
        let ceiling = owner.map_or(Liveness::Live, |owner| marks.of(owner));
        let itself = Reach::Itself(self.symbol);
        for &hold in &self.holds {
            match hold {
                Hold::Entry => marks.raise(itself, Liveness::Live),
                Hold::Unnamed => marks.raise(itself, ceiling),
                Hold::Beside(other) => marks.raise(itself, marks.of(other).min(ceiling)),
                Hold::Named(liveness) => {
                    marks.raise(Reach::Whole(self.symbol), liveness.min(ceiling))
                }
            }
        }
        marks.of(self.symbol) > before
    }
}

/// Examines the candidates that have not passed this stage, and applies every hold. Says whether
/// anything became more live.
fn round<'c>(
    candidates: &mut Vec<Candidate<'c>>,
    marks: &mut Marks<'c>,
    stage: Stage,
    examine: impl Fn(Symbol<'c>) -> Result<Vec<Hold<'c>>, ToolError> + Sync,
) -> Result<bool, ToolError> {
    let unexamined = candidates.par_iter_mut().filter(|it| it.examined < stage);
    unexamined.try_for_each(|candidate| {
        candidate.holds.extend(examine(candidate.symbol)?);
        candidate.examined = stage;
        Ok::<_, ToolError>(())
    })?;
    let mut has_raised = false;
    for candidate in candidates.iter() {
        has_raised |= candidate.apply_holds(marks);
    }
    let before = candidates.len();
    candidates.retain(|candidate| candidate.is_open(marks));
    Ok(has_raised || candidates.len() < before)
}
