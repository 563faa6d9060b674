//! Text in, advances out. Like Chromium, this shapes whole runs, so pairs across spaces kern, and
//! passes the clusters that a face lacks on to the next face.

use crate::face::{Face, direction};
use crate::punctuation::{Side, trimmed_side};
use crate::{Caps, Font, Metrics, WebFace};
use harfrust::{Buffer, Script, ShapeOptions, ShaperFont};
use std::ops::Range;
use std::sync::Arc;

/// The measures of a run of text, in em, indexed by byte offset.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaped {
    /// A cluster's whole advance is on its first byte.
    pub advances: Vec<f32>,
    /// Where letter spacing goes and the text may be cut.
    pub cluster_starts: Vec<bool>,
    /// The parts that another face than the first one sets, with its metrics.
    pub fallbacks: Vec<(Range<usize>, Metrics)>,
    /// The ink of each glyph that has any, with the offset of its cluster, in the order of the text.
    pub ink: Vec<(usize, Ink)>,
}

/// A glyph's box in em, from the left end of its cluster on the baseline; y grows downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

/// What to do with a cluster that the face has no glyph for.
#[derive(Clone, Copy)]
enum Missing<'a> {
    /// Hand it back, and with it whatever is outside the rule's `unicode-range`.
    Defer(Option<&'a WebFace>),
    DrawNotdef,
}

pub(crate) struct Shaper<'a> {
    font: &'a Font,
    text: &'a str,
    rtl: bool,
    script: Script,
    buffer: Buffer,
    shaped: Shaped,

    /// Ranges that still need a face.
    pending: Vec<Range<usize>>,
}

impl<'a> Shaper<'a> {
    pub fn new(font: &'a Font, text: &'a str, rtl: bool) -> Self {
        let shaped = Shaped {
            advances: vec![0.0; text.len()],
            cluster_starts: vec![false; text.len()],
            fallbacks: Vec::new(),
            ink: Vec::with_capacity(text.len()),
        };
        Self { font, text, rtl, script: Script::LATIN, buffer: Buffer::new(), shaped, pending: Vec::new() }
    }

    pub fn run(mut self) -> Shaped {
        for (range, script) in script_runs(self.text) {
            self.script = script;
            self.pending.push(range);
            self.try_listed_faces();
            self.try_installed_faces();
        }
        self.shaped.ink.sort_by_key(|(offset, _)| *offset);
        self.shaped
    }

    fn try_listed_faces(&mut self) {
        let font = self.font;
        for candidate in font.candidates() {
            let rule = font.rule(candidate);
            for range in std::mem::take(&mut self.pending) {
                let wanted = rule.is_none_or(|rule| self.text[range.clone()].chars().any(|c| rule.covers(c)));
                match wanted.then(|| font.face(candidate)).flatten() {
                    Some(face) => self.set(face, range, Missing::Defer(rule)),
                    None => self.pending.push(range),
                }
            }
        }
    }

    fn try_installed_faces(&mut self) {
        let (font, text) = (self.font, self.text);
        for range in std::mem::take(&mut self.pending) {
            let face_for = |character| font.installed_fallback(character).unwrap_or_else(|| font.primary().clone());
            for (part, face) in runs(text, range, face_for, Arc::ptr_eq) {
                self.set(&face, part, Missing::DrawNotdef);
            }
        }
    }

    fn set(&mut self, face: &Arc<Face>, range: Range<usize>, missing: Missing) {
        if !face.synthetic_caps {
            return self.set_in_case(face, range, missing, false);
        }
        let all = self.font.spec().caps == Caps::AllSmall;
        let is_small = |character: char| all || character.to_uppercase().next() != Some(character);
        for (part, small) in runs(self.text, range, is_small, bool::eq) {
            self.set_in_case(face, part, missing, small);
        }
    }

    fn set_in_case(&mut self, face: &Arc<Face>, range: Range<usize>, missing: Missing, small_caps: bool) {
        self.fill_buffer(range.clone(), small_caps);
        let plan = face.plan(self.script, self.rtl);
        let options = ShapeOptions::new().plan(Some(&plan)).features(&face.features);
        let shaper = ShaperFont::new(&face.font);
        if harfrust::shape(&shaper, &mut self.buffer, options).is_err() {
            return self.defer(range);
        }
        if self.rtl {
            self.buffer.reverse_clusters();
        }
        let scale = face.scale * if small_caps { self.font.small_caps_scale() } else { 1.0 };
        let is_fallback = !Arc::ptr_eq(face, self.font.primary());
        let buffer = std::mem::take(&mut self.buffer);
        let (glyphs, mut next) = (buffer.glyph_infos(), 0);
        for cluster in glyphs.chunk_by(|a, b| a.cluster == b.cluster) {
            let positions = &buffer.glyph_positions()[next..next + cluster.len()];
            next += cluster.len();
            let start = cluster[0].cluster as usize;
            let end = glyphs.get(next).map_or(range.end, |glyph| glyph.cluster as usize);
            if let Missing::Defer(rule) = missing
                && (cluster.iter().any(|glyph| glyph.glyph_id == 0)
                    || rule.zip(self.text[start..].chars().next()).is_some_and(|(rule, first)| !rule.covers(first)))
            {
                self.defer(start..end);
                continue;
            }
            let half_em = i64::from(face.font.units_per_em() / 2);
            let trim = face.trims_punctuation.then(|| trimmed_side(self.text, start)).flatten();
            let mut pen = if trim == Some(Side::Left) { -half_em } else { 0 };
            for (glyph, position) in cluster.iter().zip(positions) {
                if let Some(extents) = face.extents(&shaper, glyph.glyph_id)
                    && extents.width != 0
                {
                    let left = (pen as f32 + position.x_offset as f32 + extents.x_bearing as f32) * scale;
                    let top = -(position.y_offset as f32 + extents.y_bearing as f32) * scale;
                    let (right, bottom) = (left + extents.width as f32 * scale, top - extents.height as f32 * scale);
                    self.shaped.ink.push((start, Ink { left, right, top, bottom }));
                }
                pen += i64::from(position.x_advance);
            }
            pen -= if trim == Some(Side::Right) { half_em } else { 0 };
            self.shaped.advances[start] = pen as f32 * scale;
            self.shaped.cluster_starts[start] = true;
            if is_fallback {
                match self.shaped.fallbacks.last_mut() {
                    Some((last, metrics)) if last.end == start && *metrics == face.metrics => last.end = end,
                    _ => self.shaped.fallbacks.push((start..end, face.metrics)),
                }
            }
        }
        self.buffer = buffer;
    }

    fn fill_buffer(&mut self, range: Range<usize>, upper_case: bool) {
        self.buffer.clear();
        self.buffer.set_direction(direction(self.rtl));
        self.buffer.set_script(Some(self.script));
        self.buffer.set_pre_context(&self.text[..range.start]);
        for (offset, character) in self.text[range.clone()].char_indices() {
            let cluster = (range.start + offset) as u32;
            match character {
                '\t' | '\n' | '\u{2028}' | '\u{2029}' => self.buffer.push(' '.into(), cluster),
                '\r' | '\u{c}' | '\u{fffc}' => self.buffer.push(0x200b, cluster),
                _ if upper_case => character.to_uppercase().for_each(|upper| self.buffer.push(upper.into(), cluster)),
                _ => self.buffer.push(character.into(), cluster),
            }
        }
        self.buffer.set_post_context(&self.text[range.end..]);
    }

    fn defer(&mut self, range: Range<usize>) {
        match self.pending.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.pending.push(range),
        }
    }
}

/// Cuts `range` where the class of the characters changes.
fn runs<T>(
    text: &str,
    range: Range<usize>,
    mut class_of: impl FnMut(char) -> T,
    same: impl Fn(&T, &T) -> bool,
) -> Vec<(Range<usize>, T)> {
    let mut runs: Vec<(Range<usize>, T)> = Vec::new();
    for (offset, character) in text[range.clone()].char_indices() {
        let (start, class) = (range.start + offset, class_of(character));
        match runs.last_mut() {
            Some((run, last)) if same(last, &class) => run.end = start + character.len_utf8(),
            _ => runs.push((start..start + character.len_utf8(), class)),
        }
    }
    runs
}

/// Spaces, digits and marks take the script of the text before them, or at the start of the text after them.
fn script_runs(text: &str) -> Vec<(Range<usize>, Script)> {
    if text.is_ascii() {
        return vec![(0..text.len(), Script::LATIN)];
    }
    let own_script = |character: char| {
        Some(harfrust::unicode::script(character.into()))
            .filter(|script| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script))
    };
    let mut current = text.chars().find_map(own_script).unwrap_or(Script::LATIN);
    let script_of = |character| {
        current = own_script(character).unwrap_or(current);
        current
    };
    runs(text, 0..text.len(), script_of, Script::eq)
}
