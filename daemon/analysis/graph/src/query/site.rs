use std::hash::{Hash, Hasher};

use fgd_facts::{BareNames, DeclKind, Expr, Flags, Use, UseId, UseKind};

use super::{File, Symbol};
use crate::resolve::takes;
use crate::{LinkRole, Verdict};

/// One place where a file uses a name.
#[derive(Clone, Copy, PartialEq)]
pub struct Site<'g> {
    pub file: File<'g>,
    pub id: UseId,
}

/// A use, and a symbol that it reaches.
#[derive(Clone, Copy)]
pub struct Edge<'g> {
    pub site: Site<'g>,
    /// For a call with the verdict [`Verdict::Value`], the variable or field that holds the
    /// function.
    pub target: Symbol<'g>,
    pub role: LinkRole,
    /// The call has more or fewer arguments than the target takes.
    pub arity_mismatch: bool,
    /// The framework whose rule made it.
    pub framework: Option<crate::wiring::FrameworkId>,
}

/// When an import takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub enum Timing {
    /// As its file loads.
    #[serde(rename = "load")]
    Load,
    /// When the function around it runs.
    #[serde(rename = "function_level")]
    Function,
    /// Never: only a type checker reads it.
    #[serde(rename = "type_only")]
    TypeOnly,
}

impl<'g> Site<'g> {
    pub fn data(self) -> &'g Use {
        &self.file.facts()[self.id]
    }

    pub fn kind(self) -> UseKind {
        self.data().kind
    }

    /// The name as written.
    pub fn name(self) -> &'g str {
        self.file.facts().text(self.data().name)
    }

    pub fn line(self) -> u32 {
        self.data().line
    }

    pub fn verdict(self) -> Verdict {
        // An anchor is a site only once a framework has linked it.
        let verdict = self.file.verdicts().get(self.id.index());
        verdict.copied().unwrap_or(Verdict::Resolved)
    }

    /// The innermost symbol around it; code in a nameless function counts for the symbol around
    /// that.
    pub fn owner(self) -> Symbol<'g> {
        Symbol {
            file: self.file,
            decl: self.data().owner,
        }
    }

    /// Whether it is written as a call, which a decorator or a macro can be too.
    pub fn is_call(self) -> bool {
        matches!(self.file.facts()[self.data().expr], Expr::Call { .. })
    }

    /// An import, a prototype and the head of an `impl` block name a symbol without using it.
    pub fn is_use(self) -> bool {
        !self.kind().is_import() && !matches!(self.kind(), UseKind::Declares | UseKind::Attaches)
    }

    /// Whether the name follows a receiver or a path, as in `a.name`.
    pub fn has_receiver(self) -> bool {
        matches!(self.named(), Expr::Member { .. })
    }

    fn is_keyword(self) -> bool {
        matches!(self.named(), Expr::Keyword { .. })
    }

    /// The name after its receiver, when that is a plain name: `cart.total`, but `.total` after a
    /// call.
    pub fn written(self) -> String {
        let facts = self.file.facts();
        let Expr::Member { base, .. } = self.named() else {
            return self.name().to_owned();
        };
        let receiver = match facts[base] {
            Expr::This(_) => "self",
            Expr::Super(_) => "super",
            Expr::Builtin(_) => "",
            _ => facts.last_name(base),
        };
        format!("{receiver}.{}", self.name())
    }

    /// The expression that holds the name, without arguments.
    pub(super) fn named(self) -> Expr {
        let facts = self.file.facts();
        let mut expr = facts[self.data().expr];
        while let Expr::Call { callee: inner, .. } | Expr::Apply { base: inner, .. } = expr {
            expr = facts[inner];
        }
        expr
    }

    /// For an import, when it takes effect.
    pub fn timing(self) -> Timing {
        if self.kind() == UseKind::TypeImport {
            Timing::TypeOnly
        } else if self
            .owner()
            .lineage()
            .any(|outer| outer.kind().is_function())
        {
            Timing::Function
        } else {
            Timing::Load
        }
    }

    /// For an import, the module that it starts from, as it is written.
    pub fn specifier(self) -> &'g str {
        let facts = self.file.facts();
        let mut expr = self.data().expr;
        loop {
            match facts[expr] {
                Expr::Member { base: inner, .. } | Expr::Either(inner, _) => expr = inner,
                Expr::Import(import) => return facts.specifier(import).text(),
                _ => return facts.last_name(expr),
            }
        }
    }

    /// False for a call with more or fewer arguments than the function `symbol` takes.
    pub fn suits(self, symbol: Symbol<'g>) -> bool {
        let facts = self.file.facts();
        let Expr::Call { args, .. } = facts[self.data().expr] else {
            return true;
        };
        let given = facts.list(args);
        let theirs = symbol.file.facts();
        !symbol.kind().is_function()
            || given.iter().any(|&arg| facts[arg] == Expr::Spread)
            || takes(
                theirs.params(symbol.decl).map(|it| theirs[it].flags),
                given.len(),
            )
    }

    /// Its links.
    pub fn edges(self) -> Vec<Edge<'g>> {
        let mut edges = self.file.edges_in(self.data().span());
        edges.retain(|edge| edge.site == self);
        edges
    }

    /// Whether, for all that is known, this unresolved use could be of `symbol`, which has its
    /// name.
    pub fn could_mean(self, symbol: Symbol<'g>) -> bool {
        let rules = self.file.rules();
        let is_member = symbol
            .parent()
            .is_some_and(|parent| parent.kind().is_type() || parent.kind() == DeclKind::Extension);
        let is_local = symbol
            .parent()
            .is_some_and(|parent| parent.kind().is_function());
        rules.realm == symbol.file.rules().realm
            && !is_local
            && (is_member
                || self.file == symbol.file
                || !symbol.flags().contains(Flags::FILE_LOCAL))
            && (self.has_receiver()
                || self.is_keyword()
                || !is_member
                || rules.bare_names == BareNames::Members)
            && (self.kind() != UseKind::Type || !symbol.kind().is_function())
    }
}

impl Eq for Site<'_> {}

impl Hash for Site<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.id(), self.id).hash(state);
    }
}
