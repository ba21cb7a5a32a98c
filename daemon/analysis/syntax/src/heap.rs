//! Gives each syntax tree a heap of its own, so that its nodes lie side by side and are freed in
//! one step.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::Once;

use libmimalloc_sys::{
    mi_calloc, mi_free, mi_heap_destroy, mi_heap_get_theap, mi_heap_new, mi_heap_t,
};
use libmimalloc_sys::{mi_malloc, mi_realloc, mi_theap_set_default};
use tree_sitter::{Allocator, Language, Parser, Range, Tree};

use crate::budget::Budget;

pub(crate) struct HeapTree {
    tree: Option<ManuallyDrop<Tree>>,
    heap: *mut mi_heap_t,
}

impl HeapTree {
    /// Parses `ranges` of `source`, or all of it. It stops when `budget` is spent.
    pub fn parse(
        language: &Language,
        source: &[u8],
        ranges: &[Range],
        budget: &Budget,
    ) -> HeapTree {
        static SHARE_ALLOCATOR: Once = Once::new();
        SHARE_ALLOCATOR.call_once(|| {
            let allocator = Allocator {
                malloc: mi_malloc,
                calloc: mi_calloc,
                realloc: mi_realloc,
                free: mi_free,
            };
            // SAFETY: this function makes every parser, so tree-sitter has not allocated yet and no
            // thread is in it.
            unsafe { tree_sitter::set_allocator(Some(allocator)) }
        });
        // SAFETY: the calls take no pointer but the new heap's. Until the thread has its usual heap
        // back it runs only `run_parser`, which does not unwind and leaves nothing allocated but
        // the tree.
        unsafe {
            let heap = mi_heap_new();
            assert!(!heap.is_null(), "out of memory");
            let usual = mi_theap_set_default(mi_heap_get_theap(heap));
            let tree = run_parser(language, source, ranges, budget).map(ManuallyDrop::new);
            mi_theap_set_default(usual);
            HeapTree { tree, heap }
        }
    }

    /// `None` if the parser was stopped, or refused its input.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_deref()
    }
}

impl Drop for HeapTree {
    fn drop(&mut self) {
        // SAFETY: the heap holds only the tree, which nothing borrows any more and which is never
        // dropped itself.
        unsafe { mi_heap_destroy(self.heap) }
    }
}

fn run_parser(
    language: &Language,
    source: &[u8],
    ranges: &[Range],
    budget: &Budget,
) -> Option<Tree> {
    use std::ops::ControlFlow::{Break, Continue};
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    parser.set_included_ranges(ranges).ok()?;
    let mut on_progress = |_: &_| {
        budget.count_progress();
        if budget.is_spent() {
            Break(())
        } else {
            Continue(())
        }
    };
    let options = tree_sitter::ParseOptions::new().progress_callback(&mut on_progress);
    parser.parse_with_options(
        &mut |offset, _| budget.read(source, offset),
        None,
        Some(options),
    )
}
