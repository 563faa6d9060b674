//! Min-content and max-content widths (CSS Sizing 3, section 5).

use boxproof_solver::Real;
use boxproof_style::{Clear, Float, Size};

use crate::context::{Context, cached};
use crate::sizing::{AutoWidth, BoxModel, KnownHeight, Room};
use crate::tree::{BoxId, Contents, Replaced};

/// The narrowest and the widest that something wants to be.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent<'t> {
    pub min: Real<'t>,
    pub max: Real<'t>,
}

impl<'t> Extent<'t> {
    pub fn fixed(width: Real<'t>) -> Extent<'t> {
        Extent { min: width, max: width }
    }

    pub fn plus(self, width: Real<'t>) -> Extent<'t> {
        Extent { min: self.min + width, max: self.max + width }
    }

    pub fn union(self, other: Extent<'t>) -> Extent<'t> {
        Extent { min: self.min.max(other.min), max: self.max.max(other.max) }
    }
}

/// The floats that share a row while max-content widths are summed.
#[derive(Default)]
struct FloatRow<'t> {
    left: Real<'t>,
    right: Real<'t>,
}

impl<'t> FloatRow<'t> {
    pub fn width(&self) -> Real<'t> {
        self.left + self.right
    }

    pub fn add(&mut self, side: Float, width: Real<'t>) {
        *(if side == Float::Left { &mut self.left } else { &mut self.right }) += width.non_negative();
    }

    pub fn clear(&mut self, clear: Clear) {
        if matches!(clear, Clear::Left | Clear::Both) {
            self.left = Real::ZERO;
        }
        if matches!(clear, Clear::Right | Clear::Both) {
            self.right = Real::ZERO;
        }
    }
}

impl<'t> Context<'t> {
    /// The intrinsic widths of a box's border box, whatever its own `width`.
    pub fn intrinsic_widths(
        &self,
        id: BoxId,
        model: &BoxModel<'t>,
        room: Room<'t>,
        known: KnownHeight<'t>,
    ) -> Extent<'t> {
        let node = &self.tree[id];
        if !node.needs_height_basis && !node.is_replaced() && !node.width_follows_height() && !self.in_quirks_mode() {
            return self.content_widths_in(id, room, None).plus(model.frame.horizontal());
        }
        let height = known.imposed.or_else(|| self.heights(id, model, known.basis).definite());
        if let Some((ratio, height)) = self.aspect_ratio(id, &model.frame).zip(height) {
            return Extent::fixed(ratio.width(height));
        }
        let inner_height = self.percentage_basis(id, height, &model.frame, known.basis);
        let content = self.content_widths_in(id, room, inner_height).plus(model.frame.horizontal());
        let Some(ratio) = self.aspect_ratio(id, &model.frame).filter(|_| node.is_replaced()) else {
            return content;
        };
        let limits = self.heights(id, model, known.basis);
        Extent::fixed(
            limits.max.map_or(content.max, |max| content.max.min(ratio.width(max))).max(ratio.width(limits.min)),
        )
    }

    /// Like [`Self::content_widths`], but a grid repeats its columns up to limits that are percentages of the room.
    pub fn content_widths_in(&self, id: BoxId, room: Room<'t>, height: Option<Real<'t>>) -> Extent<'t> {
        let node = &self.tree[id];
        let has_percent = || [&node.style.min_width, &node.style.max_width].into_iter().any(Size::has_percent);
        match (&node.contents, room) {
            (Contents::Grid(children), Room::Definite { .. })
                if has_percent() && node.unsupported.is_none() && !node.style.containment().inline_size =>
            {
                self.grid_widths(id, children, room, height)
            }
            _ => self.content_widths(id, height),
        }
    }

    /// The intrinsic widths of what is in a box whose content box has the given height.
    pub fn content_widths(&self, id: BoxId, height: Option<Real<'t>>) -> Extent<'t> {
        cached(&self.extents, (id, height), || {
            let node = &self.tree[id];
            let content = match &node.contents {
                _ if node.style.containment().inline_size => {
                    let width = node.style.contain_intrinsic_width.as_ref();
                    Extent::fixed(width.map_or(Real::ZERO, |width| self.resolve(width, Real::ZERO)))
                }
                Contents::Flex(children) => self.flex_widths(id, children, height),
                Contents::Grid(children) => self.grid_widths(id, children, Room::MaxContent, height),
                Contents::Blocks(children) => self.stacked_widths(children, height),
                Contents::Paragraph(paragraph) => self.paragraph_widths(id, paragraph, height),
                Contents::Table(table) => self.table_widths(
                    id,
                    table,
                    self.box_model(id, Real::ZERO).frame.horizontal(),
                    crate::table::Purpose::Contribution,
                ),
                Contents::Replaced(replaced) => Extent::fixed(self.natural_width(id, replaced)),
                _ => Extent::default(),
            };
            let content = if node.is_multi_column() { self.column_widths(id, content) } else { content };
            let Some(reason) = &node.unsupported else { return content };
            let unsure = |guess| self.unsure(guess, self.doubt(reason)).non_negative();
            Extent { min: unsure(content.min), max: unsure(content.max) }
        })
    }

    /// What a box asks of its container: the intrinsic widths of its margin box.
    pub fn contribution(&self, id: BoxId, height_basis: Option<Real<'t>>) -> Extent<'t> {
        self.stretched_contribution(id, height_basis, false)
    }

    /// The contribution of a box that, if it `stretches`, is as high as its containing block.
    pub fn stretched_contribution(&self, id: BoxId, height_basis: Option<Real<'t>>, stretches: bool) -> Extent<'t> {
        let (node, model) = (&self.tree[id], self.box_model(id, Real::ZERO));
        let mut heights = self.heights(id, model, height_basis);
        if stretches && node.width_follows_height() {
            heights.preferred = height_basis.map(|height| height - model.vertical_margins());
        }
        let width = |room| self.width_in(id, model, room, &heights, height_basis, AutoWidth::Fit);

        // CSS Sizing 3, section 5.2.2: a percentage lets a replaced box shrink to nothing.
        let compressible = match node.contents {
            Contents::Replaced(Replaced::Image(..)) => {
                node.style.width.has_percent() || node.style.max_width.has_percent()
            }
            Contents::Replaced(Replaced::Control(..)) => node.style.width.has_percent(),
            _ => false,
        };
        let min = if compressible {
            self.widths(id, model, Room::MinContent, height_basis).min
        } else {
            width(Room::MinContent)
        };
        let extent = Extent { min, max: width(Room::MaxContent) }.plus(model.horizontal_margins());
        let Some(reason) = &node.unsupported else { return extent };
        let unsure = |guess| self.unsure(guess, self.doubt(reason));
        Extent { min: unsure(extent.min), max: unsure(extent.max) }
    }

    fn stacked_widths(&self, children: &[BoxId], height: Option<Real<'t>>) -> Extent<'t> {
        let (mut all, mut floats) = (Extent::default(), FloatRow::default());
        for &child in children.iter().filter(|&&child| !self.tree[child].is_absolute()) {
            let (node, own) = (&self.tree[child], self.contribution(child, height));
            if node.is_independent() {
                floats.clear(node.style.clear);
            }
            let max = if node.is_floating() {
                floats.add(node.style.float, own.max);
                floats.width()
            } else if node.is_independent() {
                let margin = self.box_model(child, Real::ZERO).margin;
                let beside = |floats: Real<'t>, margin: Real<'t>| (floats - margin.non_negative()).non_negative();
                own.max + beside(floats.left, margin.left) + beside(floats.right, margin.right)
            } else {
                own.max
            };
            if !node.is_floating() {
                floats = FloatRow::default();
            }
            all = all.union(Extent { min: own.min, max });
        }
        Extent { max: all.max.max(all.min), ..all }
    }
}
