//! A pairing as a list of changed symbols.

use std::fmt::{self, Display};
use std::rc::Rc;

use fgd_facts::path;

use super::{Entry, Item, Pairing};

/// In the order of how much they can break. A symbol has the first that applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Removed,
    Renamed,
    Moved,
    Signature,
    Body,
    Added,
}

impl Status {
    pub fn label(self) -> &'static str {
        ["removed", "renamed", "moved", "signature", "body", "added"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub status: Status,
    /// The symbol as it is now, or as it was if it is gone.
    pub symbol: Entry<'a>,
    /// None for a symbol that was added.
    pub before: Option<Entry<'a>>,
    /// It is where it was in a file that was moved.
    pub went_with_its_file: bool,
}

impl<'a> Pairing<'a> {
    /// By path and line. A member that merely went along with its renamed or moved type has no row.
    pub fn rows(&self) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for (position, (&old, partner)) in
            self.old.entries.iter().zip(&self.old.partners).enumerate()
        {
            let Some(partner) = *partner else {
                rows.extend(old.parent.map(|_| Row::removed(old)));
                continue;
            };
            let new = self.new.entries[partner];
            let was = &old.item.fingerprint;
            let is = &new.item.fingerprint;
            let kept_its_parent = old.parent.and_then(|parent| self.old.partners[parent])
                == new.parent
                && self.old.local_name(position) == self.new.local_name(partner);
            let went_with_its_file = kept_its_parent
                && old.path != new.path
                && old.item.parent == 0
                && old.parent.is_some();
            let status = match kept_its_parent && !went_with_its_file {
                false if was.last_name() != is.last_name() => Status::Renamed,
                false => Status::Moved,
                true if was.signature != is.signature || was.kind != is.kind => Status::Signature,
                true if was.body != is.body => Status::Body,
                true => continue,
            };
            rows.push(Row {
                status,
                symbol: new,
                before: Some(old),
                went_with_its_file,
            });
        }
        let added = self
            .new
            .entries
            .iter()
            .zip(&self.new.partners)
            .filter(|(new, partner)| partner.is_none() && new.parent.is_some());
        rows.extend(added.map(|(&new, _)| Row::added(new)));
        rows.sort_by_key(|row| (row.symbol.path, row.symbol.item.line, row.status));
        rows
    }
}

impl<'a> Entry<'a> {
    /// A symbol that is part of no pairing.
    pub fn member(path: &'a str, item: &'a Item) -> Entry<'a> {
        Entry {
            path,
            item,
            parent: Some(0),
        }
    }

    /// A file is named after its stem.
    pub fn name(&self) -> &'a str {
        if self.parent.is_none() {
            path::stem(self.path)
        } else {
            &self.item.fingerprint.name
        }
    }

    /// `path#name`.
    pub fn key(&self) -> String {
        format!("{}#{}", self.path, self.name())
    }
}

impl<'a> Row<'a> {
    pub fn added(symbol: Entry<'a>) -> Row<'a> {
        Row {
            status: Status::Added,
            symbol,
            before: None,
            went_with_its_file: false,
        }
    }

    pub fn removed(symbol: Entry<'a>) -> Row<'a> {
        Row {
            status: Status::Removed,
            before: Some(symbol),
            ..Row::added(symbol)
        }
    }

    /// Where a renamed or moved symbol was.
    pub fn origin(&self) -> Option<Entry<'a>> {
        match self.status {
            Status::Renamed | Status::Moved => self.before,
            _ => None,
        }
    }

    /// What happened to a symbol that others may use.
    pub fn reason(&self) -> Rc<str> {
        let before = self.before.unwrap_or(self.symbol);
        let was = before.key();
        let now = if before.path == self.symbol.path {
            self.symbol.name().to_owned()
        } else {
            self.symbol.key()
        };
        let reason = match self.status {
            Status::Removed => format!("{was} was removed"),
            Status::Renamed | Status::Moved => {
                format!("{was} was {} to {now}", self.status.label())
            }
            _ => format!("{was} has another signature"),
        };
        reason.into()
    }

    pub fn signature_changed(&self) -> bool {
        self.before.is_some_and(|before| {
            before.item.fingerprint.signature != self.symbol.item.fingerprint.signature
        })
    }

    pub fn body_changed(&self) -> bool {
        self.before
            .is_some_and(|before| before.item.fingerprint.body != self.symbol.item.fingerprint.body)
    }
}

impl Display for Row<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { status, symbol, .. } = self;
        let name = symbol.name();
        let kind = &symbol.item.fingerprint.kind;
        match (symbol.parent, symbol.item.line) {
            (None, _) => write!(out, "(top level)  {}", status.label())?,
            (_, 0) => write!(out, "{name}  {kind}  {}", status.label())?,
            (_, line) => write!(out, "{line} {name}  {kind}  {}", status.label())?,
        }
        if let Some(origin) = self.origin() {
            write!(
                out,
                " from {}",
                if origin.path == symbol.path {
                    origin.name().to_owned()
                } else {
                    origin.key()
                }
            )?;
        }
        let further = [
            (Status::Signature, self.signature_changed()),
            (Status::Body, self.body_changed()),
        ];
        further
            .iter()
            .filter(|(other, applies)| *applies && other > status)
            .try_for_each(|(other, _)| write!(out, ", {}", other.label()))
    }
}
