//! The form of every cached value: a checksum, then sections that each start with their length.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// `seed` ties the value to its key, so that no value is ever read as another's.
pub(super) fn seal<const N: usize>(seed: u64, sections: [&[u8]; N]) -> Vec<u8> {
    let mut sealed = Vec::with_capacity(
        8 + sections
            .iter()
            .map(|section| 4 + section.len())
            .sum::<usize>(),
    );
    sealed.extend([0; 8]);
    for section in sections {
        sealed.extend((section.len() as u32).to_le_bytes());
        sealed.extend(section);
    }
    let checksum = xxh3_64_with_seed(&sealed[8..], seed);
    sealed[..8].copy_from_slice(&checksum.to_le_bytes());
    sealed
}

pub(super) fn unseal<const N: usize>(seed: u64, sealed: &[u8]) -> Option<[&[u8]; N]> {
    let (checksum, mut rest) = sealed.split_first_chunk()?;
    if u64::from_le_bytes(*checksum) != xxh3_64_with_seed(rest, seed) {
        return None;
    }
    let mut sections = [&[][..]; N];
    for section in &mut sections {
        let (length, after) = rest.split_first_chunk()?;
        (*section, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    Some(sections)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_undamaged_bytes_under_the_same_key_are_read() {
        let mut random = fastrand::Rng::with_seed(1);
        for seed in 0..200 {
            let sections: [Vec<u8>; 2] =
                [(); 2].map(|()| (0..random.usize(..300)).map(|_| random.u8(..)).collect());
            let sections = [&sections[0][..], &sections[1]];
            let mut sealed = seal(seed, sections);
            assert_eq!(unseal(seed, &sealed), Some(sections));
            assert_eq!(unseal::<2>(seed + 1, &sealed), None);
            let at = random.usize(..sealed.len());
            assert_eq!(unseal::<2>(seed, &sealed[..at]), None);
            sealed[at] ^= 1 << random.u8(..8);
            assert_eq!(unseal::<2>(seed, &sealed), None);
        }
    }
}
