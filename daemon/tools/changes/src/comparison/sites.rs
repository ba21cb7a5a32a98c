//! Which use in an edited file is which in its other version. They are paired on demand, one symbol
//! at a time.

use fgd_facts::{DeclId, FileId, Name, UseId, UseKind};
use fgd_graph::{File, Site, Symbol};
use rustc_hash::FxHashMap;

use super::listed_owner;

#[derive(Default)]
pub(super) struct SitePairs {
    pub old: Side,
    pub live: Side,
}

/// The files of one graph that have been asked about.
#[derive(Default)]
pub(super) struct Side(FxHashMap<FileId, Uses>);

struct Uses {
    /// By their [`listed_owner`], those that have yet to be paired.
    waiting: FxHashMap<DeclId, Vec<UseId>>,
    /// For each use, its partner in the file of its owner's partner.
    partners: Vec<Option<UseId>>,
}

/// `get(key)` and `config.get(key)` are not the same use.
type Likeness = (Name, UseKind, bool);

impl SitePairs {
    /// Uses of one name in one symbol are the same uses, in order, as long as their number is the
    /// same.
    pub fn pair(&mut self, old: Symbol<'_>, live: Symbol<'_>) {
        let old_uses = self.old.uses_of(old.file);
        let live_uses = self.live.uses_of(live.file);
        let earlier = old_uses.waiting.remove(&old.decl).unwrap_or_default();
        let later = live_uses.waiting.remove(&live.decl).unwrap_or_default();
        let mut join = |earlier: &[UseId], later: &[UseId]| {
            for (&earlier, &later) in earlier.iter().zip(later) {
                old_uses.partners[earlier.index()] = Some(later);
                live_uses.partners[later.index()] = Some(earlier);
            }
        };
        // Most symbols of an edited file are as they were.
        if likenesses(old.file, &earlier).eq(likenesses(live.file, &later)) {
            return join(&earlier, &later);
        }
        let mut groups: FxHashMap<Likeness, [Vec<UseId>; 2]> = FxHashMap::default();
        for (side, (file, ids)) in [(old.file, earlier), (live.file, later)].iter().enumerate() {
            for (likeness, &id) in likenesses(*file, ids).zip(ids) {
                groups.entry(likeness).or_default()[side].push(id);
            }
        }
        for [earlier, later] in groups.values() {
            if earlier.len() == later.len() {
                join(earlier, later);
            }
        }
    }
}

impl Side {
    /// The partner of a use whose owner has been paired with a symbol of `other`.
    pub fn partner<'a>(&self, site: Site<'a>, other: File<'a>) -> Option<Site<'a>> {
        let partners = &self.0.get(&site.file.id())?.partners;
        let id = (*partners.get(site.id.index())?)?;
        Some(Site { file: other, id })
    }

    fn uses_of(&mut self, file: File<'_>) -> &mut Uses {
        self.0.entry(file.id()).or_insert_with(|| {
            let mut waiting: FxHashMap<_, Vec<_>> = FxHashMap::default();
            let sites = Vec::from_iter(file.sites());
            for run in sites.chunk_by(|one, next| one.data().owner == next.data().owner) {
                let owned = waiting.entry(listed_owner(run[0]).decl).or_default();
                owned.extend(run.iter().map(|site| site.id));
            }
            Uses {
                waiting,
                partners: vec![None; sites.len()],
            }
        })
    }
}

fn likenesses(file: File<'_>, ids: &[UseId]) -> impl Iterator<Item = Likeness> {
    ids.iter().map(move |&id| {
        let site = Site { file, id };
        let name = file.facts().name(site.data().name);
        (name, site.kind(), site.has_receiver())
    })
}
