//! Which of a page's lengths a term is made of: a rendering in which each length carries a tracer, and a term of it
//! in; the declarations behind the term out.

use std::cell::RefCell;

use boxproof_solver::{Real, Terms, Var};
use boxproof_style::{ComputedStyle, Length, Longhand, Size};
use rustc_hash::FxHashMap;

use crate::rendering::Rendering;
use crate::tree::{BoxId, BoxTree, Origin};

/// How much one length adds to a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    /// A box whose style has the length.
    pub source: BoxId,
    /// The property that has it.
    pub property: Longhand,
    /// The pixels that the term would lose without it, if nothing else gave way. They may be negative.
    pub amount: f64,
}

/// The lengths of a box tree that can be traced, by their addresses.
#[derive(Clone)]
pub(crate) struct Tracers<'t> {
    places: FxHashMap<*const Length, (BoxId, Longhand)>,
    /// The tracer of each length and each value that it came to.
    made: RefCell<FxHashMap<(*const Length, Real<'t>), Real<'t>>>,
    meanings: RefCell<FxHashMap<Var, Contribution>>,
}

impl<'t> Tracers<'t> {
    pub fn new(tree: &BoxTree) -> Tracers<'t> {
        let mut places = FxHashMap::default();
        for id in tree.ids().filter(|&id| matches!(tree[id].origin, Origin::Element | Origin::Pseudo(_))) {
            for (property, length) in lengths(&tree[id].style).filter(|(_, length)| !length.is_zero()) {
                places.entry(std::ptr::from_ref(length)).or_insert((id, property));
            }
        }
        Tracers { places, made: RefCell::default(), meanings: RefCell::default() }
    }

    /// The `value` of a length, with its tracer if it has one.
    pub fn mark(&self, terms: &'t Terms, length: &Length, value: Real<'t>) -> Real<'t> {
        let address = std::ptr::from_ref(length);
        let Some(&(source, property)) = self.places.get(&address) else { return value };
        let make = || {
            let (var, tracer) = terms.declare_tracer(property.name());
            self.meanings.borrow_mut().insert(var, Contribution { source, property, amount: value.bounds().0 });
            tracer
        };
        value + *self.made.borrow_mut().entry((address, value)).or_insert_with(make)
    }
}

fn lengths(style: &ComputedStyle) -> impl Iterator<Item = (Longhand, &Length)> {
    use Longhand::*;
    let sizes = [
        (Width, &style.width),
        (Height, &style.height),
        (MinWidth, &style.min_width),
        (MinHeight, &style.min_height),
        (MaxWidth, &style.max_width),
        (MaxHeight, &style.max_height),
        (FlexBasis, &style.flex_basis),
    ];
    let sizes = sizes.map(|(property, size)| (property, if let Size::Length(it) = size { Some(it) } else { None }));
    let margins = [MarginTop, MarginRight, MarginBottom, MarginLeft].into_iter().zip(style.margin.each());
    let insets = [Top, Right, Bottom, Left].into_iter().zip(style.inset.each());
    let optional = margins.chain(insets).chain([(RowGap, &style.row_gap), (ColumnGap, &style.column_gap)]);
    let optional = optional.map(|(property, length)| (property, length.as_ref())).chain(sizes);
    let paddings = [PaddingTop, PaddingRight, PaddingBottom, PaddingLeft].into_iter().zip(style.padding.each());
    optional
        .filter_map(|(property, it)| Some((property, it?)))
        .chain(paddings)
        .chain([(TextIndent, &style.text_indent)])
}

impl<'t> Rendering<'t> {
    /// The lengths that a term of a [traced](Rendering::traced) rendering is made of, largest share first.
    pub fn contributions(&self, term: Real<'t>) -> Vec<Contribution> {
        let Some(tracers) = &self.lengths().tracers else { return Vec::new() };
        let meanings = tracers.meanings.borrow();
        let mut all: Vec<Contribution> = Vec::new();
        for (var, slope) in term.nominal().slopes() {
            let Some(&Contribution { source, property, amount }) = meanings.get(&var) else { continue };
            let amount = amount * slope.to_f64();
            match all.iter_mut().find(|known| (known.source, known.property) == (source, property)) {
                Some(known) => known.amount += amount,
                None => all.push(Contribution { source, property, amount }),
            }
        }
        all.sort_by(|a, b| b.amount.abs().total_cmp(&a.amount.abs()));
        all
    }
}
