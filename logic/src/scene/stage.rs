//! A box tree, with what the logic knows of it in every window.

use std::sync::OnceLock;

use boxproof_layout::style::Styles;
use boxproof_layout::{BoxId, BoxTree, Document, Origin};

use super::guesses::Guesses;
use super::marks::{Marks, Matches};
use crate::language::Program;
use crate::language::filter::{FilterId, FilterSet, Filters};
use crate::language::formula::{Kinds, Mark};
use crate::paint::{Images, PaintOrder};

/// A page, with what the logic knows of it whatever its styles are.
pub struct Subject<'p> {
    pub program: &'p Program,
    pub document: &'p Document,
    images: Images,
    matches: OnceLock<Matches>,
    /// For each kind of fragment.
    sieves: [Vec<Sieve>; Kinds::EACH.len()],
}

impl<'p> Subject<'p> {
    pub fn new(program: &'p Program, document: &'p Document) -> Subject<'p> {
        let sieves = Kinds::EACH.map(|kind| Sieve::all(&program.filters, kind));
        Subject { program, document, images: Images::default(), matches: OnceLock::new(), sieves }
    }

    fn matches(&self) -> &Matches {
        self.matches.get_or_init(|| Matches::new(self.program, &self.document.dom))
    }

    /// Works out ahead what every thread would soon wait for, given the styles of some cell.
    pub fn prepare(&self, styles: impl FnOnce() -> Styles) {
        self.matches();
        if self.program.reads_contrast {
            self.images.decode_first_backdrop(self.document, &styles());
        }
    }
}

/// Up to 64 filters, arranged so that each of their marks is asked for once.
struct Sieve {
    filters: Vec<FilterId>,
    /// Each mark, with a bit for each filter that fails without it, and for each that fails with it.
    marks: Vec<(Mark, [u64; 2])>,
}

impl Sieve {
    /// Those of the filters that admit a kind.
    fn all(filters: &Filters, kind: Kinds) -> Vec<Sieve> {
        let ids: Vec<_> = filters.ids().filter(|&id| filters[id].kinds.meets(kind)).collect();
        let of_chunk = |ids: &[FilterId]| {
            let mut marks = Vec::new();
            for (bit, &id) in ids.iter().enumerate() {
                for &(mark, wanted) in &filters[id].marks {
                    let place = marks.iter().position(|&(known, _)| known == mark).unwrap_or_else(|| {
                        marks.push((mark, [0; 2]));
                        marks.len() - 1
                    });
                    marks[place].1[usize::from(!wanted)] |= 1 << bit;
                }
            }
            Sieve { filters: ids.to_vec(), marks }
        };
        ids.chunks(u64::BITS as usize).map(of_chunk).collect()
    }

    fn passed(&self, has: impl Fn(Mark) -> bool) -> FilterSet {
        let mut failed = 0;
        for &(mark, fail) in &self.marks {
            if (fail[0] | fail[1]) & !failed != 0 {
                failed |= fail[usize::from(has(mark))];
            }
        }
        self.filters.iter().enumerate().filter(|(bit, _)| failed >> bit & 1 == 0).map(|(_, &id)| id).collect()
    }
}

pub struct Stage<'p> {
    pub program: &'p Program,
    pub document: &'p Document,
    pub images: &'p Images,
    pub tree: BoxTree,
    pub marks: Marks<'p>,
    /// For each box and each kind of fragment, the filters that such a fragment of it passes.
    passed: Vec<[FilterSet; Kinds::EACH.len()]>,
    /// For each kinship.
    pub(super) families: Vec<OnceLock<Vec<Vec<BoxId>>>>,
    order: OnceLock<PaintOrder>,
    pub(super) guesses: OnceLock<Guesses>,
}

/// The kinds of fragment that a box can give.
pub(super) fn possible_kinds(tree: &BoxTree, id: BoxId) -> Kinds {
    match tree[id].origin {
        Origin::Text(_) => Kinds::TEXT,
        _ if id == BoxId::WINDOW => Kinds::ALL,
        _ => !Kinds::WINDOW,
    }
}

impl<'p> Stage<'p> {
    pub fn new(subject: &'p Subject<'p>, tree: BoxTree) -> Stage<'p> {
        let &Subject { program, document, ref images, ref sieves, .. } = subject;
        let marks = Marks::new(subject.matches(), document, &tree);
        let families = program.filters.kinships.iter().map(|_| OnceLock::new()).collect();
        let of_box = |id| {
            let possible = possible_kinds(&tree, id);
            Kinds::EACH.map(|kind| {
                let sieves = if possible.meets(kind) { &sieves[kind.index()][..] } else { &[] };
                let has = |mark| marks.has(&tree, id, kind, mark);
                sieves.iter().fold(FilterSet::default(), |all, sieve| all | sieve.passed(has))
            })
        };
        let passed = tree.ids().map(of_box).collect();
        Stage {
            program,
            document,
            images,
            tree,
            marks,
            passed,
            families,
            order: OnceLock::new(),
            guesses: OnceLock::new(),
        }
    }

    pub fn order(&self) -> &PaintOrder {
        self.order.get_or_init(|| PaintOrder::new(&self.tree))
    }

    /// The filters that a fragment of this kind passes, if it comes from `id`.
    pub(super) fn passed(&self, id: BoxId, kind: Kinds) -> FilterSet {
        self.passed[id.index()].get(kind.index()).copied().unwrap_or_default()
    }

    pub(super) fn passes(&self, id: BoxId, kind: Kinds, filter: FilterId) -> bool {
        let filter = &self.program.filters[filter];
        let has = |mark| self.marks.has(&self.tree, id, kind, mark);
        filter.kinds.meets(kind) && filter.marks.iter().all(|&(mark, wanted)| has(mark) == wanted)
    }
}
