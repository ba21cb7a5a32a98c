//! Answers each question once, and settles the questions that lead back to themselves.
//!
//! ```python
//! def load(tries): return retry(tries) if tries else Cart()
//! def retry(tries): return load(tries - 1)
//! ```
//!
//! Where `load` meets itself it is first assumed to be unknown. The whole cycle is then worked out
//! again with the last answer as the assumption, until no answer changes. Only then is any of it
//! kept, so `retry` has the same type whichever function is asked about first. Cycles are found as
//! in Tarjan's algorithm, and only the outermost question of one repeats.

use fgd_facts::{DeclKind, ExprId, FileId, Name, Namespace, ScopeId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::resolve::Resolver;
use crate::resolve::types::pool::Slice;
use crate::resolve::types::ty::{DeclRef, Env, Ty};

/// A type such as that of `nested = [nested]` grows in every round, and never settles.
const MAX_ROUNDS: usize = 4;
/// How many suppositions may be made inside each other.
const MAX_NESTING: u8 = 5;
const NO_CYCLE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Value(FileId, ExprId),
    Binding(FileId, ExprId, Namespace),
    Overload(FileId, ExprId),
    DeclType(DeclRef),
    /// What a function returns when some parameters have these types.
    ResultFor(DeclRef, Env),
    Assigned(Slice<DeclRef>),
    AliasTarget(DeclRef, Namespace),
    Member(Ty, Name, Namespace),
    Ancestry(DeclRef),
    Ancestors(DeclRef, Env),
    Bound(DeclRef),
    Substitute(Ty, Env),
    Default(DeclRef),
    Extensions(Name),
    Blankets(Name, Namespace),
    AsTrait(Ty, Ty),
    TraitInScope(Name),
    ScopeGlobs(FileId, ScopeId),
    SpaceGlobs(Name),
    Implementation(DeclRef),
}

/// The place of a question's entry, so that the question is hashed only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot(u32);

#[derive(Clone, Copy)]
enum Entry {
    Unanswered,
    Final(Ty),
    /// It is being answered. Questions are numbered in the order that they are first asked.
    Active {
        number: u32,
    },
    /// The answer rests on an assumption about the active question with the number `head`.
    Provisional {
        answer: Ty,
        head: u32,
    },
}

/// How the answer under way is caught up in cycles.
#[derive(Clone, Copy)]
struct Cycle {
    /// The number of the earliest active question that it ran into.
    head: u32,
    /// Some assumption turned out to be wrong.
    is_changing: bool,
    /// It runs through an alias such as `type Json = string | Json[]`. That would multiply in size
    /// with each round, so it gets just one.
    is_endless: bool,
}

impl Cycle {
    const NONE: Cycle = Cycle {
        head: NO_CYCLE,
        is_changing: false,
        is_endless: false,
    };
}

pub struct Memo {
    slots: FxHashMap<Question, Slot>,
    entries: Vec<Entry>,
    next_number: u32,
    cycle: Cycle,
    /// What an active question is taken to be where it meets itself.
    assumed: FxHashMap<Slot, Ty>,
    /// The questions whose entries are provisional, oldest first.
    provisional: Vec<Slot>,
    /// A cycle did not settle during this use, so later answers may depend on where it was entered.
    is_unsettled: bool,
    /// Those answers. They serve this use alone.
    short_lived: Vec<Slot>,
    /// How many memos wait for this one: see [`Resolver::supposing`].
    nesting: u8,
}

impl Memo {
    pub fn with_capacity(capacity: usize) -> Memo {
        Memo {
            slots: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            entries: Vec::with_capacity(capacity),
            next_number: 0,
            cycle: Cycle::NONE,
            assumed: FxHashMap::default(),
            provisional: Vec::new(),
            is_unsettled: false,
            short_lived: Vec::new(),
            nesting: 0,
        }
    }

    pub fn answer_to(&self, question: Question) -> Option<Ty> {
        match self.entries[self.slots.get(&question)?.0 as usize] {
            Entry::Final(answer) => Some(answer),
            _ => None,
        }
    }

    /// Drops every answer that another use must not see.
    pub fn end_use(&mut self) {
        self.discard_provisional(0);
        while let Some(slot) = self.short_lived.pop() {
            self.set(slot, Entry::Unanswered);
        }
        self.assumed.clear();
        self.cycle = Cycle::NONE;
        self.is_unsettled = false;
    }

    #[inline(always)]
    fn slot_of(&mut self, question: Question) -> Slot {
        *self.slots.entry(question).or_insert_with(|| {
            self.entries.push(Entry::Unanswered);
            Slot(self.entries.len() as u32 - 1)
        })
    }

    #[inline]
    fn set(&mut self, slot: Slot, entry: Entry) {
        self.entries[slot.0 as usize] = entry;
    }

    /// The answer that stands for now. If there is none, the question becomes active.
    #[inline]
    fn recall(&mut self, slot: Slot) -> Option<Ty> {
        match self.entries[slot.0 as usize] {
            Entry::Final(answer) => Some(answer),
            Entry::Unanswered => {
                self.next_number += 1;
                let number = self.next_number;
                self.set(slot, Entry::Active { number });
                None
            }
            Entry::Provisional { answer, head } => {
                self.cycle.head = self.cycle.head.min(head);
                Some(answer)
            }
            Entry::Active { number } => {
                self.cycle.head = self.cycle.head.min(number);
                Some(*self.assumed.entry(slot).or_insert(Ty::Unknown))
            }
        }
    }

    #[inline]
    fn keep(&mut self, slot: Slot, answer: Ty) {
        self.set(slot, Entry::Final(answer));
        if self.is_unsettled {
            self.short_lived.push(slot);
        }
    }

    fn keep_provisional(&mut self, first: usize) {
        for slot in self.provisional.split_off(first) {
            self.assumed.remove(&slot);
            if let Entry::Provisional { answer, .. } = self.entries[slot.0 as usize] {
                self.keep(slot, answer);
            }
        }
    }

    fn discard_provisional(&mut self, first: usize) {
        for slot in self.provisional.drain(first..) {
            self.entries[slot.0 as usize] = Entry::Unanswered;
        }
    }

    fn revise_assumption(&mut self, slot: Slot, answer: Ty) {
        if let Some(assumed) = self.assumed.get_mut(&slot) {
            self.cycle.is_changing |= assumed.known() != answer.known();
            *assumed = answer;
        }
    }
}

impl Resolver<'_> {
    /// Answers a question through `work`, unless it has an answer already.
    #[inline]
    pub fn ask(&mut self, question: Question, work: impl Fn(&mut Self) -> Ty) -> Ty {
        let slot = self.memo.slot_of(question);
        match self.memo.recall(slot) {
            Some(answer) => answer,
            None => self.work_out(&question, slot, &work),
        }
    }

    /// Does `work` as if the declarations had these types. Any answer may differ then, so it has a
    /// memo of its own.
    pub fn supposing(&mut self, types: &[(DeclRef, Ty)], work: impl Fn(&mut Self) -> Ty) -> Ty {
        if self.memo.nesting == MAX_NESTING {
            return Ty::Unknown;
        }
        let mut inner = Memo::with_capacity(types.len());
        inner.nesting = self.memo.nesting + 1;
        for &(decl, ty) in types {
            let slot = inner.slot_of(Question::DeclType(decl));
            inner.keep(slot, ty);
        }
        let outer = std::mem::replace(&mut self.memo, inner);
        let answer = work(self);
        self.memo = outer;
        answer
    }

    /// Whether the work under way already takes `decl` to be of the type `ty`.
    pub fn is_supposed(&self, decl: DeclRef, ty: Ty) -> bool {
        self.memo.nesting > 0 && self.memo.answer_to(Question::DeclType(decl)) == Some(ty)
    }

    fn work_out(&mut self, question: &Question, slot: Slot, work: &dyn Fn(&mut Self) -> Ty) -> Ty {
        let number = self.memo.next_number;
        let outer = self.memo.cycle;
        let first_provisional = self.memo.provisional.len();
        let mut round = 1;
        loop {
            self.memo.cycle = Cycle::NONE;
            let answer = self.deeper(work).unwrap_or(Ty::Unknown);
            if self.is_cut_short() {
                self.memo.set(slot, Entry::Unanswered);
                self.limits.note_cut(*question);
                return Ty::Unknown;
            }

            let head = self.memo.cycle.head;
            if head != NO_CYCLE
                && let Question::DeclType(decl) = *question
            {
                self.memo.cycle.is_endless |= self.decl(decl).kind == DeclKind::TypeAlias;
            }
            let memo = &mut self.memo;
            if head != NO_CYCLE {
                memo.revise_assumption(slot, answer);
                if head < number {
                    memo.set(slot, Entry::Provisional { answer, head });
                    memo.provisional.push(slot);
                    memo.cycle.head = head.min(outer.head);
                    memo.cycle.is_changing |= outer.is_changing;
                    memo.cycle.is_endless |= outer.is_endless;
                    return answer;
                }
                if memo.cycle.is_changing && !memo.cycle.is_endless && round < MAX_ROUNDS {
                    memo.discard_provisional(first_provisional);
                    round += 1;
                    continue;
                }
                memo.is_unsettled |= memo.cycle.is_changing;
                memo.keep_provisional(first_provisional);
                memo.assumed.remove(&slot);
            }
            memo.keep(slot, answer);
            memo.cycle = outer;
            return answer;
        }
    }
}
