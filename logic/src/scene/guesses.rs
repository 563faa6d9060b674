//! Which claims rest on a guess about how a box looks, or about which boxes there are.
//!
//! The geometry of a box in doubt is unconstrained, but its [`Mark`]s and its colours are those of layout's guess.

use boxproof_layout::BoxId;
use boxproof_layout::style::{ContentVisibility, Longhand, Unsupported};

use super::stage::{Stage, possible_kinds};
use crate::language::case::Case;
use crate::language::claim::Claim;
use crate::language::filter::Filter;
use crate::language::formula::{Facts, Kinds, Mark};

/// The families of properties that only size and place a box, unless it is a control with a native look.
const SIZING: &[&str] = &[
    "aspect-ratio",
    "border",
    "bottom",
    "column-gap",
    "flex",
    "font-size",
    "grid",
    "height",
    "left",
    "letter-spacing",
    "line-height",
    "margin",
    "max",
    "min",
    "padding",
    "right",
    "row-gap",
    "text-indent",
    "top",
    "width",
    "word-spacing",
];

/// The declarations of one box tree that are not modelled and bear on more than geometry.
#[derive(Default)]
pub struct Guesses {
    /// One that might give the page other boxes, or other kinds of box.
    boxes: Option<Unsupported>,
    /// Each box that might look different.
    looks: Vec<(BoxId, Unsupported)>,
}

impl Guesses {
    fn new(stage: &Stage) -> Guesses {
        let tree = &stage.tree;
        let of_elements = stage.document.dom.elements().iter().filter_map(|&element| tree.styles.get(element));
        let styles = of_elements.chain(tree.ids().map(|id| &tree[id].style));
        let mut all = styles.flat_map(|style| style.unsupported.iter().map(move |entry| (style, entry))).peekable();
        if all.peek().is_none() {
            return Guesses::default();
        }
        let adds_boxes = all.find(|(style, entry)| match entry.property {
            "display" | "content" | "float" | "position" => true,
            "content-visibility" => style.content_visibility == ContentVisibility::Hidden,
            _ => false,
        });
        let own = |id: BoxId| {
            let is_native = stage.marks.has(tree, id, Kinds::BLOCK, Mark::Native);
            let is_modelled = |entry: &Unsupported| Longhand::ALL.iter().any(|it| it.name() == entry.property);
            tree[id].style.unsupported.iter().find(|entry| is_modelled(entry) && (is_native || !entry.is_among(SIZING)))
        };
        let own: Vec<_> = tree.ids().map(own).collect();
        let looks = tree.ids().filter_map(|id| Some((id, tree.ancestors(id).find_map(|it| own[it.index()])?.clone())));
        Guesses { boxes: adds_boxes.map(|(_, entry)| entry.clone()), looks: looks.collect() }
    }
}

impl Stage<'_> {
    /// A declaration that is not modelled and might make a claim fail, wherever the boxes are.
    pub fn guess_behind(&self, claim: &Claim) -> Option<&Unsupported> {
        let Guesses { boxes, looks } = self.guesses.get_or_init(|| Guesses::new(self));
        let matters = |id| claim.cases.iter().any(|case| self.look_matters(case, id));
        boxes.as_ref().or_else(|| looks.iter().find(|(id, _)| matters(*id)).map(|(_, entry)| entry))
    }

    fn look_matters(&self, case: &Case, id: BoxId) -> bool {
        let read = case.conjuncts.iter().fold(0, |slots, conjunct| slots | conjunct.test.facts.looks);
        let possible = possible_kinds(&self.tree, id);
        let matters_as = |slot: usize, Filter { kinds, marks }: &Filter, kind: Kinds| {
            let differing =
                || marks.iter().filter(|&&(mark, wanted)| self.marks.has(&self.tree, id, kind, mark) != wanted);
            (possible & *kinds).meets(kind)
                && differing().all(|(mark, _)| mark.is_of_styles())
                && (read >> slot & 1 == 1 || differing().next().is_some())
        };
        let mut filters = case.filters.iter().map(|&filter| &self.program.filters[filter]).enumerate();
        // The window takes its overflow and its direction from these two.
        let styles_window = |element| ["html", "body"].iter().any(|tag| self.document.dom.is(element, tag));
        read == u32::MAX
            || (read & Facts::OF_WINDOW != 0 && self.tree[id].own_element().is_some_and(styles_window))
            || filters.any(|(slot, filter)| Kinds::EACH.iter().any(|&kind| matters_as(slot, filter, kind)))
    }
}
