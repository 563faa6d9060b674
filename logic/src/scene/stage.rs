//! A box tree, with what the logic knows of it in every window.

use std::sync::OnceLock;

use boxproof_layout::{BoxId, BoxTree, Document, MediaCell, Origin};

use super::marks::{Marks, Matches};
use crate::language::Program;
use crate::language::filter::{FilterId, FilterSet};
use crate::language::formula::Kinds;
use crate::paint::{Images, PaintOrder};

/// A page, with what the logic knows of it whatever its styles are.
pub struct Subject<'p> {
    pub program: &'p Program,
    pub document: &'p Document,
    images: Images,
    matches: Matches,
}

impl<'p> Subject<'p> {
    pub fn new(program: &'p Program, document: &'p Document) -> Subject<'p> {
        Subject { program, document, images: Images::default(), matches: Matches::new(program, &document.dom) }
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
}

impl<'p> Stage<'p> {
    pub fn new(subject: &'p Subject<'p>, media: &MediaCell) -> Stage<'p> {
        let &Subject { program, document, ref images, ref matches } = subject;
        let tree = media.tree(document);
        let marks = Marks::new(matches, document, &tree);
        let families = program.filters.kinships.iter().map(|_| OnceLock::new()).collect();
        let stage =
            Stage { program, document, images, tree, marks, passed: Vec::new(), families, order: OnceLock::new() };
        let of_box = |id| {
            let possible = match stage.tree[id].origin {
                Origin::Text(_) => Kinds::TEXT,
                _ if id == BoxId::WINDOW => Kinds::ALL,
                _ => !Kinds::WINDOW,
            };
            let passed = |kind| program.filters.ids().filter(|&filter| stage.passes(id, kind, filter)).collect();
            Kinds::EACH.map(|kind| if possible.meets(kind) { passed(kind) } else { FilterSet::default() })
        };
        Stage { passed: stage.tree.ids().map(of_box).collect(), ..stage }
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
