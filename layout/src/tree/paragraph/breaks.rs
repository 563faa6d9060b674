//! Lists the places where a paragraph's lines may end (CSS Text 3, section 5).

use boxproof_style::{TextWrapMode, WhiteSpaceCollapse};
use boxproof_text::{BreakRules, break_opportunities};

use super::{Break, BreakKind, Class, ItemKind, Paragraph};
use crate::tree::BoxId;
use crate::tree::build::Builder;

impl Paragraph {
    pub(super) fn find_breaks(&mut self, builder: &Builder, container: BoxId) {
        let wraps = |id: BoxId| builder.node(id).style.text_wrap_mode == TextWrapMode::Wrap;
        // The opportunities under each set of rules that some item has; nearly always there is one.
        let mut found: Vec<(BreakRules, Vec<bool>)> = Vec::new();
        let mut previous: Option<u32> = None;
        let mut forced_soft = false;
        let mut breaks = Vec::new();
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
                breaks.push(self.break_at(self.after_closes(before + 1), BreakKind::Forced));
                continue;
            } else if item.kind == ItemKind::LineBreak || earlier.kind == ItemKind::Bullet {
                false
            } else if style.white_space_collapse == WhiteSpaceCollapse::BreakSpaces && after_space {
                wraps(earlier.source)
            } else if is_space(byte) && (self.unit(position).class != Class::Solid || !after_space) {
                // After an atomic inline, a box that starts with a space may go to the next line as a whole.
                earlier.kind == ItemKind::Atomic
                    && self.unit(position).class == Class::Space
                    && self.between(before, position) < position
                    && wraps(self.common_parent(builder, container, before, position))
            } else if after_space && self.unit(before).class == Class::Solid && !word_break {
                false
            } else if word_break {
                true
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
            breaks.push(self.break_at(self.after_closes(last + 1), BreakKind::Forced));
        }
        if breaks.last().is_none_or(|last| last.at < self.end()) {
            breaks.push(self.break_at(self.end(), BreakKind::End));
        }
        self.breaks = breaks;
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

    fn after_closes(&self, start: u32) -> u32 {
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
        let first = (start..self.end()).find(|&position| !matches!(self.item_at(position).kind, ItemKind::Open(_)));
        first.filter(|&position| position > start && self.unit(position).class == Class::Space)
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
