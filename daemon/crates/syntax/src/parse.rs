//! Runs tree-sitter under a time limit and flattens its tree.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fgd_facts::{LowerError, Span};
use tree_sitter::{ParseOptions, Parser, Point, Range};

use crate::grammar::{ERROR, NO_FIELD, Tables};
use crate::node::{Flat, Shape, Slot};
use crate::{Grammar, Tree, Vocabulary};

/// Files nested deeper than this many syntax nodes are refused.
pub const MAX_DEPTH: usize = 25_000;
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// A subtree is cut off when it starts this far below the last cut and has more than [`SMALL_SUBTREE`] nodes.
const CUT_DEPTH: usize = 256;
const SMALL_SUBTREE: u32 = 64;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Gives tree-sitter the allocator that Rust code uses, which it does not get otherwise.
///
/// # Safety
/// Call it before anything is parsed, while the process has one thread.
#[allow(unsafe_code)]
pub unsafe fn use_fast_allocator() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: by the caller's promise, nothing that the old allocator gave out is alive and nobody races with us.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

impl<K: Vocabulary> Grammar<K> {
    pub fn parse(&self, source: &str) -> Result<Tree<K>, LowerError> {
        self.parse_regions(source, &[])
    }

    /// Parses the sorted, disjoint `regions` of `source` as one text; none means all of it. Offsets stay those of
    /// `source`, which may be an edited copy of the file as long as nothing has moved.
    pub fn parse_regions(&self, source: &str, regions: &[Span]) -> Result<Tree<K>, LowerError> {
        let tree = PARSER.with_borrow_mut(|parser| run(parser, &self.tables, source.as_bytes(), regions))?;
        Ok(Tree { flat: flatten(&tree, &self.tables)?, vocabulary: PhantomData })
    }
}

fn run(parser: &mut Parser, tables: &Tables, source: &[u8], regions: &[Span]) -> Result<tree_sitter::Tree, LowerError> {
    parser.set_language(&tables.language).expect("the linked grammars match the linked tree-sitter");
    // Rows and columns are never read: lines are counted from offsets.
    let range = |region: &Span| Range {
        start_byte: region.start as usize,
        end_byte: region.end as usize,
        start_point: Point::new(0, region.start as usize),
        end_point: Point::new(0, region.end as usize),
    };
    let ranges: Vec<_> = regions.iter().map(range).collect();
    parser.set_included_ranges(&ranges).expect("regions are sorted and disjoint");

    let deadline = Instant::now() + TIME_LIMIT;
    let mut checks = 0_u32;
    let mut on_progress = |_: &_| {
        checks += 1;
        let late = checks.is_multiple_of(16) && Instant::now() > deadline;
        if late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let tree = parser.parse_with_options(&mut |offset, _| source.get(offset..).unwrap_or(&[]), None, Some(options));
    tree.ok_or_else(|| {
        // A cancelled parser would otherwise resume on the next file.
        parser.reset();
        LowerError::TooSlow
    })
}

fn flatten(tree: &tree_sitter::Tree, tables: &Tables) -> Result<Flat, LowerError> {
    let root = tree.root_node();
    let has_error = root.has_error();
    let mut flat = Flat { slots: Vec::with_capacity(root.descendant_count()), ..Flat::default() };
    let mut open: Vec<usize> = Vec::new();
    let mut is_deep = false;
    let mut cursor = root.walk();
    'nodes: loop {
        let node = cursor.node();
        let entry = tables.kinds.get(usize::from(node.kind_id())).copied().unwrap_or(ERROR);
        if has_error && flat.first_error.is_none() && (entry.kind == ERROR.kind || node.is_missing()) {
            flat.first_error = Some(node.start_byte() as u32);
        }
        if entry.comment {
            flat.comments.push(node.byte_range().into());
        } else if entry.named || entry.kind != 0 || open.is_empty() {
            let field = cursor.field_id().map_or(NO_FIELD, |id| tables.fields[usize::from(id.get())]);
            let shape = if entry.named { Shape::Named } else { Shape::Token };
            flat.slots.push(Slot { span: node.byte_range().into(), size: 1, kind: entry.kind, field, shape });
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
            let Some(parent) = open.pop() else { break 'nodes };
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
