//! What a page asks of a font.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An entry of `font-family`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FontFamily {
    Named(Arc<str>),
    Serif,
    SansSerif,
    Monospace,
    Cursive,
    Fantasy,
    SystemUi,
}

/// An OpenType feature or variation axis with its value.
pub type FontSetting = ([u8; 4], f32);

/// Which letters are set as small capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caps {
    Normal,
    Small,
    AllSmall,
}

/// Everything but the size that selects and configures a font. Its numbers are finite.
#[derive(Clone, Debug, PartialEq)]
pub struct FontSpec {
    /// In order of preference; the browser's default font follows them.
    pub families: Arc<[FontFamily]>,
    pub weight: f32,
    /// In percent.
    pub stretch: f32,
    pub italic: bool,
    pub caps: Caps,
    /// Whether an `opsz` axis follows the font size.
    pub optical_sizing: bool,
    /// Later entries win.
    pub features: Vec<FontSetting>,
    pub variations: Vec<FontSetting>,
}

impl Default for FontSpec {
    fn default() -> Self {
        Self {
            families: Arc::default(),
            weight: 400.0,
            stretch: 100.0,
            italic: false,
            caps: Caps::Normal,
            optical_sizing: true,
            features: Vec::new(),
            variations: Vec::new(),
        }
    }
}

impl Eq for FontSpec {}

impl Hash for FontSpec {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.families, self.weight as u32, self.italic, self.caps, self.features.len()).hash(state);
    }
}
