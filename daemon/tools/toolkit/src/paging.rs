//! Cutting lists so that the rest can always be asked for.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::Serialize;

use crate::{Document, Hint};

/// How many lists share a page before the next ones get any of it.
const SHARING_LISTS: usize = 5;

/// The rows that a call asks for.
#[derive(Clone, Copy)]
pub struct Window {
    pub offset: usize,
    pub limit: usize,
}

impl Window {
    /// A limit of 0 means 1, so that paging always moves on.
    pub fn new(offset: usize, limit: usize) -> Window {
        Window {
            offset,
            limit: limit.max(1),
        }
    }

    pub fn end(self) -> usize {
        self.offset.saturating_add(self.limit)
    }

    pub fn of<T>(self, rows: &[T]) -> &[T] {
        &rows[self.offset.min(rows.len())..self.end().min(rows.len())]
    }

    /// The part of the window that falls on a list which comes after `rows` others.
    pub fn after(self, rows: usize) -> Window {
        let offset = self.offset.saturating_sub(rows);
        Window {
            offset,
            limit: self.end().saturating_sub(rows) - offset,
        }
    }

    /// The part of each list that is in the window when they take turns, so that a long one hides
    /// no other.
    pub fn shared(self, lengths: &[usize]) -> Vec<Range<usize>> {
        let starts = taken_in_turn(lengths, self.offset);
        let ends = taken_in_turn(lengths, self.end());
        starts
            .into_iter()
            .zip(ends)
            .map(|(start, end)| start..end)
            .collect()
    }

    /// How to go on, when the longest list has `rows` rows.
    pub fn rest(self, rows: usize) -> Rest {
        Rest {
            truncated: self.end() < rows,
            next_offset: (self.end() < rows).then(|| self.end()),
        }
    }
}

fn taken_in_turn(lengths: &[usize], mut rows: usize) -> Vec<usize> {
    let mut taken = vec![0; lengths.len()];
    for (lengths, taken) in lengths
        .chunks(SHARING_LISTS)
        .zip(taken.chunks_mut(SHARING_LISTS))
    {
        while rows > 0 && lengths != taken {
            for (length, taken) in lengths.iter().zip(taken.iter_mut()) {
                if rows > 0 && *taken < *length {
                    *taken += 1;
                    rows -= 1;
                }
            }
        }
    }
    taken
}

/// Whether more rows follow. Flatten it into the answer.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Rest {
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl Rest {
    pub fn is_cut(self) -> bool {
        self.truncated
    }

    pub fn write(self, out: &mut Document) {
        self.write_with(out, Hint::default());
    }

    /// `arguments` are the others that the next page needs.
    pub fn write_with(self, out: &mut Document, arguments: Hint) {
        if let Some(offset) = self.next_offset {
            out.line(("more: ", arguments.with("offset", offset)));
        }
    }
}

/// What follows a total when not all its rows are on the page: `, 30 shown`.
pub fn shown(rows: usize, total: usize) -> impl Display {
    fmt::from_fn(move |f| match rows {
        _ if rows >= total => Ok(()),
        0 => f.write_str(", not on this page"),
        _ => write!(f, ", {rows} shown"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_of_shared_lists_give_every_row_once() {
        let lengths = [40, 0, 3, 7, 1, 12, 2];
        let mut seen = [0; 7];
        for offset in (0..70).step_by(9) {
            let ranges = Window { offset, limit: 9 }.shared(&lengths);
            assert_eq!(
                ranges.iter().map(Range::len).sum::<usize>(),
                9.min(65 - offset)
            );
            for (range, seen) in ranges.into_iter().zip(&mut seen) {
                assert_eq!(range.start, *seen);
                *seen = range.end;
            }
        }
        assert_eq!(seen, lengths);
        assert_eq!(
            Window {
                offset: 0,
                limit: 9
            }
            .shared(&lengths)[..5],
            [0..3, 0..0, 0..3, 0..2, 0..1]
        );
    }
}
