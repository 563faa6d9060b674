//! A paragraph in, the box around the ink of each of its units out.

use std::ops::Range;

use boxproof_text::Ink;

use super::{ItemKind, Paragraph};

/// How many units share one entry of [`UnitInk::runs`].
const RUN: usize = 8;

/// No ink: the neutral element of [`union`].
const BLANK: Ink = Ink { left: f32::MAX, right: f32::MIN, top: f32::MAX, bottom: f32::MIN };

/// The ink of each unit, in em from its pen position on the baseline.
pub(crate) struct UnitInk {
    units: Vec<Ink>,
    runs: Vec<Ink>,
}

fn union(a: Ink, b: &Ink) -> Ink {
    Ink { left: a.left.min(b.left), right: a.right.max(b.right), top: a.top.min(b.top), bottom: a.bottom.max(b.bottom) }
}

impl UnitInk {
    pub fn of(&self, position: u32) -> Option<Ink> {
        Some(self.units[position as usize]).filter(|ink| ink.top != BLANK.top)
    }

    /// The top and the bottom of the ink of some units.
    pub fn reach(&self, units: Range<u32>) -> (f32, f32) {
        let (start, end) = (units.start as usize, units.end as usize);
        let head = start.next_multiple_of(RUN).min(end);
        let tail = (end - end % RUN).max(head);
        let parts = [&self.units[start..head], &self.runs[head / RUN..tail / RUN], &self.units[tail..end]];
        let all = parts.into_iter().flatten().fold(BLANK, union);
        (all.top, all.bottom)
    }
}

impl Paragraph {
    pub fn ink(&self) -> &UnitInk {
        self.ink.get_or_init(|| {
            let mut all = vec![BLANK; self.units.len()];
            for item in self.items.iter().filter(|item| item.kind == ItemKind::Text) {
                let mut position = item.units.start;
                for (byte, ink) in &item.font.shape(&self.text[item.bytes.clone()], item.level % 2 == 1).ink {
                    while self.unit(position + 1).byte as usize <= item.bytes.start + byte {
                        position += 1;
                    }
                    all[position as usize] = union(all[position as usize], ink);
                }
            }
            UnitInk { runs: all.chunks(RUN).map(|run| run.iter().fold(BLANK, union)).collect(), units: all }
        })
    }
}
