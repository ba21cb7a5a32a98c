//! Matches the arguments of a call to the parameters of a function.

use fgd_facts::{DefaultArguments, Expr, ExprId, FileId, Flags, Name, Namespace};
use smallvec::SmallVec;

use crate::resolve::calls::fit::Fit;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

/// The arguments of a call, by position, each with the parameter that takes it.
pub struct Pairing {
    pub pairs: SmallVec<[(usize, DeclRef); 4]>,
    /// No argument is left over and no required parameter is left out.
    pub fits: bool,
}

/// A parameter while arguments are being given out.
struct Slot {
    param: DeclRef,
    flags: Flags,
    is_filled: bool,
}

impl Slot {
    fn has_room(&self) -> bool {
        !self.is_filled || self.flags.contains(Flags::REST)
    }

    fn is_satisfied(&self) -> bool {
        self.is_filled || self.flags.intersects(Flags::OPTIONAL | Flags::REST)
    }
}

/// Whether parameters with these flags take this many arguments.
pub fn takes(params: impl Iterator<Item = Flags>, count: usize) -> bool {
    let mut required = 0;
    let mut declared = 0;
    let mut gathers = false;
    for flags in params {
        required += usize::from(!flags.intersects(Flags::OPTIONAL | Flags::REST));
        declared += 1;
        gathers |= flags.contains(Flags::REST);
    }
    required <= count && (count <= declared || gathers)
}

impl<'g> Resolver<'g> {
    pub fn pair_arguments(&mut self, callee: Callee, call: Call<'g>) -> Pairing {
        let mut slots: SmallVec<[Slot; 6]> = SmallVec::new();
        for param in self.params(callee.decl) {
            slots.push(Slot {
                param,
                flags: self.decl(param).flags,
                is_filled: false,
            });
        }
        let mut pairing = Pairing {
            pairs: SmallVec::new(),
            fits: true,
        };
        // `Cart.total(cart)` passes the receiver as an argument.
        let passes_receiver = callee.through_type && self.has_flag(callee.decl, Flags::RECEIVER);
        let mut next = 0;
        for position in usize::from(passes_receiver)..call.args.len() {
            let index = match self.expr(call.file, call.args[position]) {
                Expr::Spread => return pairing,
                Expr::Named { name, .. } => {
                    self.keyword_slot(&slots, self.facts(call.file).name(name))
                }
                _ => {
                    // In `send(to: cart, total)` the keyword only confirms the position.
                    let index = (next..slots.len()).find(|&index| {
                        slots[index].has_room() && !slots[index].flags.contains(Flags::KEYWORD_ONLY)
                    });
                    next = index.unwrap_or(next);
                    index
                }
            };
            match index {
                Some(index) => {
                    slots[index].is_filled = true;
                    pairing.pairs.push((position, slots[index].param));
                }
                None => pairing.fits = false,
            }
        }
        if pairing.fits && !slots.iter().all(Slot::is_satisfied) {
            pairing.fits = self.inherits_defaults(callee.decl, &slots);
        }
        pairing
    }

    /// Whether a method that `method` overrides has a default for each slot that is left empty.
    ///
    /// ```kotlin
    /// interface Engine { fun run(script: String, isLocal: Boolean = false) }
    /// class Graal : Engine { override fun run(script: String, isLocal: Boolean) {} }
    /// ```
    fn inherits_defaults(&mut self, method: DeclRef, slots: &[Slot]) -> bool {
        if self.unit(method.file).rules.default_arguments != DefaultArguments::Inherited {
            return false;
        }
        let name = self.name_of(method);
        let class = self.owner(method);
        let mut namesakes = Decls::new();
        if self.decl(class).kind.is_type() {
            for ancestor in self.ancestry(Ty::plain(class)).into_iter().skip(1) {
                if let Ty::Instance { decl, .. } = ancestor {
                    namesakes.extend(self.body_decls(decl, name, Namespace::CALL));
                }
            }
        }
        namesakes.into_iter().any(|inherited| {
            let params = self.params(inherited);
            params.len() == slots.len()
                && params.iter().zip(slots).all(|(&param, slot)| {
                    let own = self.decl_type(slot.param);
                    let theirs = self.decl_type(param);
                    self.fit(own, theirs) != Fit::No
                        && (slot.is_satisfied() || self.has_flag(param, Flags::OPTIONAL))
                })
        })
    }

    fn keyword_slot(&mut self, slots: &[Slot], keyword: Name) -> Option<usize> {
        if keyword == Name::LAST_PARAMETER {
            return slots.last()?.has_room().then_some(slots.len() - 1);
        }
        let named = slots
            .iter()
            .position(|slot| self.name_of(slot.param) == keyword);
        let gathers_keywords = |slot: &Slot| slot.flags.contains(Flags::REST | Flags::KEYWORD_ONLY);
        named.or_else(|| slots.iter().position(gathers_keywords))
    }

    /// Whether a function can be called with this many arguments.
    pub fn takes(&mut self, function: DeclRef, count: usize) -> bool {
        let params = self.params(function).into_iter();
        takes(params.map(|param| self.decl(param).flags), count)
    }

    /// The type of an argument. What is read from outside the project is of some outside type, not
    /// of one by its name: `Level.INFO` is no `INFO`.
    pub fn argument(&mut self, file: FileId, arg: ExprId) -> Ty {
        let value = self.value(file, arg);
        let is_name = matches!(
            self.expr(file, arg),
            Expr::Name { .. } | Expr::Member { .. }
        );
        if value.is_external() && is_name && self.bind(file, arg).is_external() {
            return Ty::NAMELESS;
        }
        value
    }

    /// Where the gathered arguments make an array, one such array may be passed in their place.
    /// This is its type, and how the last argument suits it.
    ///
    /// ```java
    /// void add(Item... items)
    /// add(new Item[] { first, second });
    /// ```
    pub fn array_fit(
        &mut self,
        param: DeclRef,
        callee: Callee,
        call: Call<'g>,
    ) -> Option<(Ty, Fit)> {
        let &last = call.args.last()?;
        let found = self.decl(param);
        if !found.flags.contains(Flags::REST) || call.args.len() != self.params(callee.decl).len() {
            return None;
        }
        let array = self.value(param.file, found.value).known()?;
        let array = self.substitute(array, callee.env);
        let actual = self.argument(call.file, last);
        Some((array, self.fit(actual, array)))
    }

    /// The type that `param` gives its argument in this call.
    pub fn written_type(&mut self, param: DeclRef, callee: Callee, call: Call<'g>) -> Ty {
        match self.array_fit(param, callee, call) {
            Some((array, Fit::Yes(_))) => array,
            _ => self.decl_type(param),
        }
    }
}
