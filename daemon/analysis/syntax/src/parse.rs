//! Runs tree-sitter under a limit on its work and flattens its tree.

use std::marker::PhantomData;

use fgd_facts::{Lexeme, LowerError, Span};
use tree_sitter::{Point, Range};

use crate::budget::Budget;
use crate::grammar::{ERROR, NO_FIELD, Tables};
use crate::heap::HeapTree;
use crate::node::{Flat, Shape, Slot};
use crate::squeeze::Squeezed;
use crate::{Grammar, Tree, Vocabulary};

/// Files nested deeper than this many syntax nodes are refused.
pub const MAX_DEPTH: usize = 25_000;
/// A subtree is cut off when it starts this far below the last cut and has more than
/// [`SMALL_SUBTREE`] nodes.
const CUT_DEPTH: usize = 256;
const SMALL_SUBTREE: u32 = 64;

impl<K: Vocabulary> Grammar<K> {
    pub fn parse(&self, source: &str) -> Result<Tree<K>, LowerError> {
        self.parse_regions(source, &[])
    }

    /// Like [`Grammar::parse`], and quicker on a copy with much blanked out. For grammars in which
    /// the amount of white space means nothing.
    pub fn parse_blanked(&self, source: &str) -> Result<Tree<K>, LowerError> {
        let squeezed = Squeezed::of(source);
        let mut tree = self.parse(&squeezed.text)?;
        squeezed.restore_offsets(&mut tree.flat);
        Ok(tree)
    }

    /// Parses the sorted, disjoint `regions` of `source` as one text; none means all of it. Offsets
    /// stay those of `source`, which may be an edited copy of the file as long as nothing has
    /// moved.
    pub fn parse_regions(&self, source: &str, regions: &[Span]) -> Result<Tree<K>, LowerError> {
        // Rows and columns are never read: lines are counted from offsets.
        let range = |region: &Span| Range {
            start_byte: region.start as usize,
            end_byte: region.end as usize,
            start_point: Point::new(0, region.start as usize),
            end_point: Point::new(0, region.end as usize),
        };
        let ranges: Vec<_> = regions.iter().map(range).collect();
        let budget = Budget::for_one_file();
        let parsed = HeapTree::parse(&self.tables.language, source.as_bytes(), &ranges, &budget);
        let Some(tree) = parsed.tree() else {
            assert!(
                budget.is_spent(),
                "the grammar matches tree-sitter, and regions are sorted and disjoint"
            );
            return Err(LowerError::TooMuchWork);
        };
        Ok(Tree {
            flat: flatten(tree, &self.tables)?,
            vocabulary: PhantomData,
        })
    }
}

fn flatten(tree: &tree_sitter::Tree, tables: &Tables) -> Result<Flat, LowerError> {
    let root = tree.root_node();
    let has_error = root.has_error();
    let mut flat = Flat {
        slots: Vec::with_capacity(root.descendant_count()),
        ..Flat::default()
    };
    let mut open: Vec<usize> = Vec::new();
    let mut is_deep = false;
    let mut cursor = root.walk();
    'nodes: loop {
        let node = cursor.node();
        let entry = tables
            .kinds
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(ERROR);
        if has_error
            && flat.first_error.is_none()
            && (entry.kind == ERROR.kind || node.is_missing())
        {
            flat.first_error = Some(node.start_byte() as u32);
        }
        match entry.lexeme {
            Some(Lexeme::Comment) => flat.comments.push(node.byte_range().into()),
            Some(lexeme) => flat.lexemes.push((node.byte_range().into(), lexeme)),
            None => {}
        }
        let is_kept = entry.named || entry.kind != 0 || open.is_empty();
        if is_kept && entry.lexeme != Some(Lexeme::Comment) {
            let field = cursor
                .field_id()
                .map_or(NO_FIELD, |id| tables.fields[usize::from(id.get())]);
            let shape = if entry.named {
                Shape::Named
            } else {
                Shape::Token
            };
            flat.slots.push(Slot {
                span: node.byte_range().into(),
                size: 1,
                kind: entry.kind,
                field,
                shape,
            });
            if entry.named && cursor.goto_first_child() {
                open.push(flat.slots.len() - 1);
                is_deep |= open.len() > CUT_DEPTH;
                if open.len() > MAX_DEPTH {
                    return Err(LowerError::TooDeep);
                }
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else {
                break 'nodes;
            };
            flat.slots[parent].size = (flat.slots.len() - parent) as u32;
            cursor.goto_parent();
        }
    }
    if is_deep {
        cut_deep_subtrees(&mut flat);
    }
    Ok(flat)
}

fn cut_deep_subtrees(flat: &mut Flat) {
    // For each open node: the slot after its last descendant, and its depth below the nearest cut.
    let mut open: Vec<(u32, usize)> = Vec::new();
    for (index, slot) in (0..).zip(&mut flat.slots) {
        while open.pop_if(|(end, _)| *end <= index).is_some() {}
        let mut depth = open.last().map_or(0, |(_, depth)| depth + 1);
        if depth >= CUT_DEPTH && slot.size > SMALL_SUBTREE {
            slot.shape = Shape::Cut;
            flat.cuts.push(index);
            depth = 0;
        }
        open.push((index + slot.size, depth));
    }
}
