//! From computed values to what the text crate needs.

use super::ComputedStyle;
use crate::values::*;
use boxproof_text::{BreakRules, Caps, FontSpec, Strictness};
use std::borrow::Cow;

impl ComputedStyle {
    pub(crate) fn is_monospace(&self) -> bool {
        *self.font_family == [FontFamily::Monospace]
    }

    /// The font that the style asks for, with the features that its properties turn on and off.
    pub fn font_spec(&self) -> FontSpec {
        let off =
            |tags: &'static [&[u8; 4]], condition: bool| tags.iter().filter(move |_| condition).map(|tag| (**tag, 0.0));
        let variants = [&self.font_variant_ligatures, &self.font_variant_numeric, &self.font_variant_east_asian];
        let features = off(&[b"liga", b"clig", b"calt"], self.optimize_speed)
            .chain(variants.into_iter().flat_map(|settings| settings.iter().copied()))
            .chain(off(&[b"liga", b"clig", b"calt", b"dlig", b"hlig"], !self.letter_spacing.is_zero()))
            .chain(off(&[b"kern"], self.font_kerning == FontKerning::None))
            .chain(self.font_feature_settings.iter().copied());
        FontSpec {
            families: self.font_family.clone(),
            weight: self.font_weight,
            stretch: self.font_stretch,
            italic: self.font_style == FontStyle::Italic,
            caps: match self.font_variant_caps {
                FontVariantCaps::Normal => Caps::Normal,
                FontVariantCaps::SmallCaps => Caps::Small,
                FontVariantCaps::AllSmallCaps => Caps::AllSmall,
            },
            optical_sizing: self.font_optical_sizing == FontOpticalSizing::Auto,
            features: features.collect(),
            variations: self.font_variation_settings.to_vec(),
        }
    }

    /// The rules for where its lines may break.
    pub fn break_rules(&self) -> BreakRules {
        BreakRules {
            word_break: match self.word_break {
                WordBreak::Normal | WordBreak::BreakWord => boxproof_text::WordBreak::Normal,
                WordBreak::BreakAll => boxproof_text::WordBreak::BreakAll,
                WordBreak::KeepAll => boxproof_text::WordBreak::KeepAll,
            },
            strictness: match self.line_break {
                LineBreak::Auto => Strictness::Auto,
                LineBreak::Loose => Strictness::Loose,
                LineBreak::Normal => Strictness::Normal,
                LineBreak::Strict => Strictness::Strict,
                LineBreak::Anywhere => Strictness::Anywhere,
            },
            soft_hyphens: self.hyphens != Hyphens::None,
        }
    }

    /// Applies `text-transform` to text that follows the character `previous`.
    pub fn transform_text<'t>(&self, text: &'t str, previous: Option<char>) -> Cow<'t, str> {
        match self.text_transform {
            TextTransform::None => text.into(),
            TextTransform::Uppercase => text.to_uppercase().into(),
            TextTransform::Lowercase => text.to_lowercase().into(),
            TextTransform::Capitalize => boxproof_text::capitalize(text, previous).into(),
        }
    }
}
