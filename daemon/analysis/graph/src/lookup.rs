//! Finds items of one file's lists by a key that the list is not sorted by.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// A list this short is scanned, and takes no memory for an order.
const SHORT: usize = 512;

/// The order of a list by one key, worked out on first use. It must always be given the same list
/// and key.
#[derive(Debug, Default)]
pub(crate) struct Lookup(OnceLock<Box<[u32]>>);

impl Lookup {
    /// The items whose key is `wanted`. Those with equal keys come in the order of the list.
    pub fn find<'a, T, K: Ord>(
        &'a self,
        items: &'a [T],
        key: impl Fn(&T) -> K,
        wanted: RangeInclusive<K>,
    ) -> impl Iterator<Item = &'a T> {
        let (scanned, found) = if items.len() <= SHORT {
            (items, [].as_slice())
        } else {
            let key_at = |index: &u32| key(&items[*index as usize]);
            let order = self.0.get_or_init(|| {
                let mut order: Box<[u32]> = (0..items.len() as u32).collect();
                order.sort_by_cached_key(key_at);
                order
            });
            let from_first =
                &order[order.partition_point(|index| key_at(index) < *wanted.start())..];
            (
                [].as_slice(),
                &from_first[..from_first.partition_point(|index| key_at(index) <= *wanted.end())],
            )
        };
        let scanned = scanned
            .iter()
            .filter(move |item| wanted.contains(&key(item)));
        scanned.chain(found.iter().map(|&index| &items[index as usize]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_lists_give_the_same_items() {
        for length in [SHORT, SHORT + 1] {
            let lookup: Lookup = Lookup::default();
            let items: Vec<_> = (0..length).collect();
            let find = |wanted| {
                lookup
                    .find(&items, |item| item % 200, wanted)
                    .copied()
                    .collect::<Vec<_>>()
            };
            assert_eq!(find(7..=7), [7, 207, 407]);
            assert_eq!(find(198..=300).len(), 4);
            assert!(find(200..=200).is_empty());
        }
    }
}
