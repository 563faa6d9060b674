//! One font file, set to the weight, width and features that a page asked for.

use crate::matching::nearest;
use crate::{Cache, Caps, FontSpec, Metrics, WebFace};
use harfrust::{Direction, Feature, GlyphExtents, GlyphId, Script, ShapePlan, ShaperFont, Tag};
use read_fonts::tables::layout::FeatureList;
use read_fonts::{ReadError, TableProvider};
use std::sync::{Arc, OnceLock};

pub(crate) struct Face {
    pub font: harfrust::Font,
    pub metrics: Metrics,
    /// Em per font unit, `size-adjust` included.
    pub scale: f32,
    pub features: Vec<Feature>,
    /// Small capitals were asked for, and the font has none.
    pub synthetic_caps: bool,
    /// It has an optical size axis that follows the font size.
    pub optical: bool,
    /// Neighbouring full-width punctuation gives up half an em.
    pub trims_punctuation: bool,
    /// The boxes of the first glyphs, among which are the Latin ones.
    extents: Vec<OnceLock<Option<GlyphExtents>>>,
    plans: Cache<(Script, bool), Arc<ShapePlan>>,
}

impl Face {
    pub fn new(file: harfrust::Font, spec: &FontSpec, rule: Option<&WebFace>, size: Option<f32>) -> Self {
        let optical = spec.optical_sizing && file.axes().get_by_tag(Tag::new(b"opsz")).is_some();
        let font = if file.axes().is_empty() { file } else { instance(&file, spec, rule, size.filter(|_| optical)) };
        let caps_features: &[&[u8; 4]] = match spec.caps {
            Caps::Normal => &[],
            Caps::Small => &[b"smcp"],
            Caps::AllSmall => &[b"smcp", b"c2sc"],
        };
        let synthetic_caps = !caps_features.iter().all(|tag| has_feature(&font, Tag::new(tag)));
        let caps = caps_features.iter().filter(|_| !synthetic_caps).map(|tag| Feature::new(Tag::new(tag), 1, ..));
        let settings = rule.iter().flat_map(|rule| &rule.features).chain(&spec.features);
        let features =
            caps.chain(settings.map(|(tag, value)| Feature::new(Tag::new(tag), *value as u32, ..))).collect();
        let metrics = Metrics::of(&font);
        Self {
            metrics: rule.map_or(metrics, |rule| rule.adjust(metrics)),
            scale: rule.and_then(|rule| rule.size_adjust).unwrap_or(1.0) / f32::from(font.units_per_em().max(1)),
            trims_punctuation: has_half_widths(&font)
                && !spec.features.iter().any(|(tag, on)| matches!(tag, b"halt" | b"palt") && *on > 0.0),
            font,
            features,
            synthetic_caps,
            optical,
            extents: vec![OnceLock::new(); 256],
            plans: Cache::default(),
        }
    }

    pub fn extents(&self, shaper: &ShaperFont, glyph: u32) -> Option<GlyphExtents> {
        let measure = || shaper.glyph_extents(GlyphId::new(glyph));
        self.extents.get(glyph as usize).map_or_else(measure, |known| *known.get_or_init(measure))
    }

    pub fn plan(&self, script: Script, rtl: bool) -> Arc<ShapePlan> {
        let make = || Arc::new(ShapePlan::new(&self.font, direction(rtl), Some(script), None, &self.features));
        self.plans.get_or_make(&(script, rtl), make)
    }
}

pub(crate) fn direction(rtl: bool) -> Direction {
    if rtl { Direction::RightToLeft } else { Direction::LeftToRight }
}

/// CSS Fonts 4, section 7.2: the matched weight and width, then the rule's settings, then the element's.
fn instance(file: &harfrust::Font, spec: &FontSpec, rule: Option<&WebFace>, size: Option<f32>) -> harfrust::Font {
    let within = |wanted, range: Option<_>| range.map_or(wanted, |range| nearest(wanted, range));
    let mut axes = vec![
        (*b"wght", within(spec.weight, rule.and_then(|rule| rule.weight))),
        (*b"wdth", within(spec.stretch, rule.and_then(|rule| rule.stretch))),
    ];
    axes.extend(spec.italic.then_some((*b"slnt", -14.0)));
    axes.extend(size.map(|size| (*b"opsz", size)));
    axes.extend(rule.iter().flat_map(|rule| &rule.variations).chain(&spec.variations));
    file.instance_builder().variations(axes.iter().map(|(tag, value)| (Tag::new(tag), *value))).build()
}

fn has_feature(font: &harfrust::Font, tag: Tag) -> bool {
    lists(font.tables().gsub().and_then(|table| table.feature_list()), tag)
}

fn lists(features: Result<FeatureList, ReadError>, tag: Tag) -> bool {
    features.is_ok_and(|list| list.feature_records().iter().any(|record| record.feature_tag() == tag))
}

fn has_half_widths(font: &harfrust::Font) -> bool {
    lists(font.tables().gpos().and_then(|table| table.feature_list()), Tag::new(b"halt"))
}
