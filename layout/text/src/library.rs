//! All the fonts that a page can use: its own, then the installed ones, then Liberation.

use crate::installed::InstalledFonts;
use crate::web::WebFonts;
use crate::{Cache, Fetch, Font, FontSpec, Installed, Recent, WebFace};
use std::sync::Arc;

/// The font files that have been read, for pages to share. Installed fonts are listed once, as a browser lists them.
#[derive(Default)]
pub struct FontFiles {
    installed: Cache<Installed, Arc<InstalledFonts>>,
    /// The embedded files that are in use, by address.
    pub(crate) embedded: Cache<usize, harfrust::Font>,
    /// Web fonts, by their bytes.
    pub(crate) decoded: Recent<Arc<Vec<u8>>, Result<harfrust::Font, String>, { 16 << 20 }>,
}

pub(crate) struct Sources {
    pub web: WebFonts,
    pub installed: Arc<InstalledFonts>,
    pub files: Arc<FontFiles>,
}

/// Resolves and remembers the fonts of one page.
pub struct FontLibrary {
    sources: Arc<Sources>,
    fonts: Cache<FontSpec, Font>,
}

impl FontLibrary {
    /// A library of the page's `faces`, whose files `fetch` loads when text first needs them.
    pub fn new(faces: Vec<WebFace>, installed: Installed, fetch: Fetch, files: Arc<FontFiles>) -> Self {
        let installed = files.installed.get_or_make(&installed, || Arc::new(InstalledFonts::new(installed.clone())));
        let sources = Sources { web: WebFonts::new(faces, fetch), installed, files };
        Self { sources: Arc::new(sources), fonts: Cache::default() }
    }

    /// The font for `spec`; the same one each time.
    pub fn font(&self, spec: &FontSpec) -> Font {
        self.fonts.get_or_make(spec, || Font::new(self.sources.clone(), spec.clone(), None))
    }

    /// The files that failed to load so far, and the substitutions that change metrics.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.sources.web.warnings();
        warnings.extend(self.fonts.report(|_, font| font.substitution()));
        warnings
    }
}
