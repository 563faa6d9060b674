//! `@font-face` rules, and loading their files on first use.

use crate::installed::InstalledFonts;
use crate::matching::Coverage;
use crate::{Cache, FontFiles, FontSetting, Metrics};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Fetches the bytes at a URL, or says why not.
pub type Fetch = Box<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

/// An entry of `src`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaceSource {
    Url(String),
    Local(String),
}

/// An `@font-face` rule. Descriptors that are `None` were left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WebFace {
    pub family: String,
    pub sources: Vec<FaceSource>,
    pub weight: Option<(f32, f32)>,
    pub stretch: Option<(f32, f32)>,
    pub italic: bool,
    /// Empty for all of Unicode.
    pub unicode_range: Vec<RangeInclusive<u32>>,
    pub features: Vec<FontSetting>,
    pub variations: Vec<FontSetting>,
    /// The overrides are fractions: `90%` is 0.9.
    pub size_adjust: Option<f32>,
    pub ascent_override: Option<f32>,
    pub descent_override: Option<f32>,
    pub line_gap_override: Option<f32>,
}

impl WebFace {
    pub(crate) fn coverage(&self) -> Coverage {
        Coverage {
            weight: self.weight.unwrap_or((400.0, 400.0)),
            stretch: self.stretch.unwrap_or((100.0, 100.0)),
            italic: self.italic,
        }
    }

    pub(crate) fn covers(&self, character: char) -> bool {
        self.unicode_range.is_empty() || self.unicode_range.iter().any(|range| range.contains(&character.into()))
    }

    pub(crate) fn adjust(&self, metrics: Metrics) -> Metrics {
        let overridden = Metrics {
            ascent: self.ascent_override.unwrap_or(metrics.ascent),
            descent: self.descent_override.unwrap_or(metrics.descent),
            line_gap: self.line_gap_override.unwrap_or(metrics.line_gap),
            ..metrics
        };
        overridden.scaled(self.size_adjust.unwrap_or(1.0))
    }
}

pub(crate) struct WebFonts {
    pub faces: Vec<WebFace>,
    fetch: Fetch,
    files: Cache<String, Result<harfrust::Font, String>>,
}

impl WebFonts {
    pub fn new(faces: Vec<WebFace>, fetch: Fetch) -> Self {
        Self { faces, fetch, files: Cache::default() }
    }

    /// The first of the face's sources that holds a font.
    pub fn load(&self, face: &WebFace, installed: &InstalledFonts, shared: &FontFiles) -> Option<harfrust::Font> {
        let read = |url: &str| {
            let bytes = Arc::new((self.fetch)(url)?);
            shared.decoded.get_or_make(bytes.clone(), bytes.len(), || decode(&bytes))
        };
        face.sources.iter().find_map(|source| match source {
            FaceSource::Local(name) => installed.local(name),
            FaceSource::Url(url) => self.files.get_or_make(url, || read(url)).ok(),
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        self.files.report(|url, file| Some(format!("cannot load the font {url:.200}: {}", file.as_ref().err()?)))
    }
}

fn decode(bytes: &[u8]) -> Result<harfrust::Font, String> {
    let unpacked = match bytes.first_chunk() {
        Some(b"wOFF") => wuff::decompress_woff1(bytes).ok(),
        Some(b"wOF2") => wuff::decompress_woff2(bytes).ok(),
        _ => Some(bytes.to_vec()),
    };
    unpacked
        .filter(|bytes| is_well_formed(bytes))
        .and_then(|bytes| harfrust::Font::new(bytes, 0))
        .filter(|font| font.charmap().has_unicode())
        .ok_or_else(|| "it is not a valid TrueType, OpenType or WOFF font".to_owned())
}

/// The checks of the table directory that Chromium's font sanitizer makes. Its checks within tables are not made.
fn is_well_formed(bytes: &[u8]) -> bool {
    const REQUIRED: [&[u8; 4]; 8] = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp", b"name", b"OS/2", b"post"];
    let Ok(font) = read_fonts::FontRef::from_index(bytes, 0) else { return false };
    let records = font.table_directory().table_records();
    let mut spans: Vec<_> = records.iter().map(|table| (table.offset() as usize, table.length() as usize)).collect();
    spans.push((bytes.len(), 0));
    spans.sort_unstable();
    REQUIRED.iter().all(|tag| records.iter().any(|table| table.tag().to_be_bytes() == **tag))
        && spans.last() == Some(&(bytes.len(), 0))
        && spans.windows(2).all(|pair| pair[0].0.is_multiple_of(4) && pair[0].0 + pair[0].1 <= pair[1].0)
}
