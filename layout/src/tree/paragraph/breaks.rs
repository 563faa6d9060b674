//! Lists the places where a paragraph's lines may end (CSS Text 3, section 5).

use std::ops::Range;

use boxproof_style::{TextWrapMode, WhiteSpaceCollapse};
use boxproof_text::{BreakRules, break_opportunities};

use super::{Break, BreakKind, Class, Item, ItemKind, Paragraph};
use crate::tree::BoxId;
use crate::tree::build::Builder;

impl Paragraph {
    pub(super) fn find_breaks(&mut self, builder: &Builder, container: BoxId) {
        let wraps = |id: BoxId| builder.node(id).style.text_wrap_mode == TextWrapMode::Wrap;
        // The opportunities under each set of rules that some item has; nearly always there is one.
        let mut found: Vec<(BreakRules, Vec<bool>)> = Vec::new();
        let mut previous: Option<u32> = None;
        let mut forced_soft = false;
        let mut breaks = Vec::from_iter(self.break_after_leading_floats(builder, container));
        for (item, position) in self.items.iter().flat_map(|item| item.units.clone().map(move |unit| (item, unit))) {
            forced_soft |= item.kind == ItemKind::WordBreak;
            if item.bytes.is_empty() {
                continue;
            }
            let word_break = std::mem::take(&mut forced_soft);
            let Some(before) = previous.replace(position) else { continue };
            let earlier = self.item_at(before);
            let style = &builder.node(earlier.source).style;
            let (byte, text) = (self.unit(position).byte as usize, self.text.as_bytes());
            let is_space = |byte: usize| matches!(text[byte], b' ' | b'\t');
            let after_space = is_space(byte - 1);
            let allowed = if earlier.kind == ItemKind::LineBreak {
                breaks.push(self.forced_break(builder, container, before));
                continue;
            } else if item.kind == ItemKind::LineBreak || earlier.kind == ItemKind::Bullet {
                false
            } else if style.white_space_collapse == WhiteSpaceCollapse::BreakSpaces && after_space {
                wraps(earlier.source)
            } else if is_space(byte)
                && !item.wraps
                && self.unit(position).class == Class::Solid
                && self.follows_wrapping_box(position)
            {
                // In Chromium, the end of a box that wraps is an opportunity before any space.
                true
            } else if is_space(byte)
                && self.unit(position).class == Class::Solid
                && (earlier.kind == ItemKind::Atomic || self.unit(before).class == Class::Space)
                && !item.wraps
            {
                // A space that cannot hang starts a word.
                wraps(if after_space {
                    earlier.source
                } else {
                    self.common_parent(builder, container, before, position)
                })
            } else if is_space(byte) && (self.unit(position).class != Class::Solid || !after_space) {
                // After an atomic inline, a box that starts with a space may go to the next line as a whole.
                earlier.kind == ItemKind::Atomic
                    && self.unit(position).class != Class::Solid
                    && self.between(before, position) < position
                    && wraps(self.common_parent(builder, container, before, position))
            } else if after_space && self.unit(before).class == Class::Solid && !word_break {
                false
            } else if word_break {
                true
            } else if after_space && !earlier.wraps && matches!(self.item_at(before + 1).kind, ItemKind::Close(_)) {
                // In Chromium, the end of a box that does not wrap gives the space before it no opportunity.
                false
            } else if !(after_space && wraps(earlier.source)
                || wraps(self.common_parent(builder, container, before, position)))
            {
                false
            } else if item.kind == ItemKind::Atomic || earlier.kind == ItemKind::Atomic {
                true
            } else {
                let rules = style.break_rules();
                let index = found.iter().position(|(other, _)| *other == rules).unwrap_or_else(|| {
                    let mut starts = vec![false; text.len()];
                    break_opportunities(&self.text, rules).into_iter().for_each(|start| starts[start] = true);
                    found.push((rules, starts));
                    found.len() - 1
                });
                found[index].1[byte]
            };
            if allowed {
                let kind = if self.text[..byte].ends_with('\u{ad}') { BreakKind::Hyphen } else { BreakKind::Soft };
                breaks.push(self.break_at(self.between(before, position), kind));
            }
        }
        if let Some(last) = previous.filter(|&last| self.item_at(last).kind == ItemKind::LineBreak) {
            breaks.push(self.forced_break(builder, container, last));
        }
        if breaks.last().is_none_or(|last| last.at < self.end()) {
            breaks.push(self.break_at(self.end(), BreakKind::End));
        }
        self.breaks = breaks;
    }

    fn follows_wrapping_box(&self, position: u32) -> bool {
        let ends = (0..position).rev().map(|unit| self.item_at(unit));
        ends.take_while(|item| matches!(item.kind, ItemKind::Close(_))).any(|item| item.wraps)
    }

    /// The box whose `white-space` governs the boundary between two units.
    fn common_parent(&self, builder: &Builder, container: BoxId, before: u32, after: u32) -> BoxId {
        if self.unit(before).item == self.unit(after).item {
            return self.item_at(before).source;
        }
        let mut common = self.item_at(before).parent;
        for position in before + 1..after {
            let item = self.item_at(position);
            if matches!(item.kind, ItemKind::Close(_)) && item.source == common {
                common = builder.node(common).parent.unwrap_or(container);
            }
        }
        common
    }

    /// The break for a `<br>` or a line feed. The boxes that end after it stay on its line, unless they embed text.
    fn forced_break(&self, builder: &Builder, container: BoxId, position: u32) -> Break {
        let closed = position + 1..self.after_closes(position + 1);
        let overrides = builder.node(container).style.unicode_bidi.overrides();
        let embeds = |&unit: &u32| overrides || self.item_at(unit).embeds;
        self.break_at(closed.clone().find(embeds).unwrap_or(closed.end), BreakKind::Forced)
    }

    pub fn after_closes(&self, start: u32) -> u32 {
        (start..self.end())
            .find(|&position| !matches!(self.item_at(position).kind, ItemKind::Close(_)))
            .unwrap_or(self.end())
    }

    /// Where a break between two neighbouring characters falls: after the ends of boxes, and before their starts.
    pub fn between(&self, before: u32, after: u32) -> u32 {
        let mut unclosed = Vec::new();
        for position in before + 1..after {
            match self.item_at(position).kind {
                ItemKind::Open(_) => unclosed.push(position),
                ItemKind::Close(_) => drop(unclosed.pop()),

                _ => {}
            }
        }
        unclosed.first().copied().unwrap_or(after)
    }

    /// The collapsible space that a line which starts at a position would start with, and so leaves out.
    pub fn leading_space(&self, start: u32) -> Option<u32> {
        let first = (start..self.end()).find(|&position| {
            self.unit(position).class != Class::Transparent || self.item_at(position).kind == ItemKind::LineBreak
        });
        first.filter(|&position| position > start && self.unit(position).class == Class::Space)
    }

    /// Whether a break is at a space that the line from `start` leaves out, and so is no place to end it.
    pub fn is_void(&self, start: u32, end: &Break) -> bool {
        end.kind == BreakKind::Soft && self.leading_space(start) == Some(end.trailing.start)
    }

    /// The trailing spaces of a break that stay on the line. The rest are removed.
    pub fn staying(&self, end: &Break) -> Range<u32> {
        let last = end.trailing.clone().rfind(|&position| self.unit(position).class == Class::Hanging);
        end.trailing.start..last.map_or(end.trailing.start, |last| last + 1)
    }

    /// The position after the last character or atomic inline before a break.
    pub fn solid_end(&self, end: &Break) -> u32 {
        let is_blank = |&position: &u32| {
            self.unit(position).class != Class::Solid && self.item_at(position).kind != ItemKind::LineBreak
        };
        (0..end.trailing.start).rev().take_while(is_blank).last().unwrap_or(end.trailing.start)
    }

    /// The first position from which a line may end at a break. Spaces and empty boxes lie between the two.
    pub fn opportunity(&self, end: &Break) -> u32 {
        let solid = self.solid_end(end);
        let kind = |position: u32| self.item_at(position).kind;
        let space = (solid..end.trailing.end).find(|&position| self.unit(position).class != Class::Transparent);
        match (solid.checked_sub(1).map(kind), space) {
            (Some(ItemKind::Atomic), _) => self.after_closes(solid).min(end.at),

            // Chromium may end a line after two boxes that end together if a space follows.
            (_, Some(space)) => (solid + 1..space)
                .rfind(|&unit| matches!([kind(unit - 1), kind(unit)], [ItemKind::Close(_), ItemKind::Close(_)]))
                .map_or(space, |close| close + 1),
            (None, _) if end.kind == BreakKind::Soft => 0,
            _ if end.kind == BreakKind::Forced => {
                (solid..end.at).find(|&unit| kind(unit) == ItemKind::LineBreak).unwrap_or(end.at)
            }
            (None, _) if let Some(float) = (0..end.at).rfind(|&unit| kind(unit) == ItemKind::Float) => {
                self.after_closes(float + 1)
            }
            (None | Some(ItemKind::LineBreak), _) => end.at,
            _ if end.kind == BreakKind::End && (solid..end.at).any(|unit| self.item_at(unit).embeds) => end.at,
            _ => self.after_closes(solid).min(end.at),
        }
    }

    /// The first thing between a break and its opportunity that does not stay on a line that is too long, and the break
    /// before it: a positioned box, a box that a block cuts, or a `<br>` that is not right after an atomic inline.
    pub fn put_off(&self, end: &Break) -> Option<(u32, Break)> {
        let (last, after) = (self.solid_end(end).checked_sub(1)?, self.opportunity(end));
        let late = (after..end.at).find(|&position| match self.item_at(position).kind {
            ItemKind::Absolute | ItemKind::Close(false) => true,
            ItemKind::LineBreak => {
                position > after && end.trailing.is_empty() && self.item_at(last).kind == ItemKind::Atomic
            }
            _ => false,
        })?;
        let (at, item) = (self.between(after.max(end.trailing.end.min(late)) - 1, late), self.item_at(late));
        (item.wraps && (at < late || item.kind != ItemKind::Close(false)))
            .then(|| (late, self.break_at(at, BreakKind::Soft)))
    }

    /// The break after the floats that start a paragraph, if an indent or empty boxes could stay behind with them.
    fn break_after_leading_floats(&self, builder: &Builder, container: BoxId) -> Option<Break> {
        let first = self.items.iter().position(|item| !item.bytes.is_empty())?;
        let is_empty = |item: &&Item| !item.has_edge(&builder.node(item.source).style);
        let float =
            self.items[..first].iter().take_while(is_empty).filter(|item| item.kind == ItemKind::Float).last()?;
        let is_absolute = |&position: &u32| self.item_at(position).kind == ItemKind::Absolute;
        let after = float.units.end..self.items[first].units.start;
        let next = after.clone().skip_while(is_absolute).find(is_absolute).unwrap_or(after.end);
        let at = self.between(float.units.start, next);
        let style = &builder.node(container).style;
        (builder.node(float.parent).style.text_wrap_mode == TextWrapMode::Wrap
            && (!style.text_indent.is_zero()
                || (0..at)
                    .any(|position| matches!(self.item_at(position).kind, ItemKind::Close(_) | ItemKind::Absolute))))
        .then(|| self.break_at(at, BreakKind::Soft))
    }

    pub fn break_at(&self, at: u32, kind: BreakKind) -> Break {
        let is_break = |position: u32| self.item_at(position).kind == ItemKind::LineBreak;
        let own = (0..at).rev().find(|&position| kind != BreakKind::Forced || is_break(position));
        let before = own.map_or(0, |own| own + u32::from(kind != BreakKind::Forced));
        let last =
            (0..before).rev().find(|&position| self.unit(position).class != Class::Transparent || is_break(position));
        let end = last.map_or(0, |last| last + 1);
        let is_space = |&position: &u32| matches!(self.unit(position).class, Class::Space | Class::Hanging);
        Break { at, trailing: (0..end).rev().take_while(is_space).last().unwrap_or(end)..end, kind }
    }
}
