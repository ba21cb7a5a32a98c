//! Interned lists, which keep the resolver's values small and `Copy`.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// A list in a [`Pool`]. Equal lists have equal ids.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Slice<T>(u32, PhantomData<fn() -> T>);

impl<T> Slice<T> {
    pub const EMPTY: Slice<T> = Slice(0, PhantomData);
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

pub struct Pool<T> {
    items: Vec<T>,
    ends: Vec<u32>,
    ids: FxHashMap<u64, u32>,
}

impl<T: Copy + Hash + PartialEq> Pool<T> {
    pub fn new(capacity: usize) -> Pool<T> {
        let ids = FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher);
        Pool {
            items: Vec::with_capacity(capacity),
            ends: vec![0],
            ids,
        }
    }

    pub fn intern(&mut self, list: &[T]) -> Slice<T> {
        if list.is_empty() {
            return Slice::EMPTY;
        }
        let mut hash = FxBuildHasher.hash_one(list);
        while let Some(&id) = self.ids.get(&hash) {
            if self.get(Slice(id, PhantomData)) == list {
                return Slice(id, PhantomData);
            }
            hash = hash.wrapping_add(1);
        }
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len() as u32);
        self.ids.insert(hash, self.ends.len() as u32 - 1);
        Slice(self.ends.len() as u32 - 1, PhantomData)
    }

    #[inline]
    pub fn get(&self, slice: Slice<T>) -> &[T] {
        let id = slice.0 as usize;
        &self.items[self.ends[id.saturating_sub(1)] as usize..self.ends[id] as usize]
    }

    /// A copy, to iterate over while the pool grows.
    #[inline]
    pub fn copied(&self, slice: Slice<T>) -> SmallVec<[T; 4]> {
        SmallVec::from_slice(self.get(slice))
    }
}
