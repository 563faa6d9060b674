//! The fonts on disk: indexed when a page first needs one, and read only when they are used.

use crate::liberation::Liberation;
use crate::matching::{Coverage, closest};
use crate::{Cache, FontSpec};
use fontdb::{Database, FaceInfo, ID};
use read_fonts::{FontRef, TableProvider};
use std::path::PathBuf;
use std::sync::OnceLock;

/// Where to look for fonts that the page does not bring.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Installed {
    /// The operating system's fonts.
    #[default]
    System,
    /// This folder in place of them.
    Directory(PathBuf),
    /// Only the embedded fonts.
    None,
}

pub(crate) struct InstalledFonts {
    place: Installed,
    index: OnceLock<Database>,
    loaded: Cache<ID, Option<harfrust::Font>>,
    covering: Cache<char, Option<String>>,
}

impl InstalledFonts {
    pub fn new(place: Installed) -> Self {
        Self { place, index: OnceLock::new(), loaded: Cache::default(), covering: Cache::default() }
    }

    fn index(&self) -> &Database {
        self.index.get_or_init(|| {
            let mut index = Database::new();
            match &self.place {
                Installed::System => index.load_system_fonts(),
                Installed::Directory(path) => index.load_fonts_dir(path),
                Installed::None => {}
            }
            index
        })
    }

    /// The face of `family` that is closest to `spec`.
    pub fn family(&self, family: &str, spec: &FontSpec) -> Option<harfrust::Font> {
        if Liberation::is_embedded(family) {
            return None;
        }
        let named = |face: &&FaceInfo| face.families.iter().any(|(name, _)| name.eq_ignore_ascii_case(family));
        let faces = self.index().faces().filter(named).map(|face| (coverage(face), face.id));
        self.load(*closest(spec, faces).first()?)
    }

    /// The face that `local()` names, by its PostScript name or its full name.
    pub fn local(&self, name: &str) -> Option<harfrust::Font> {
        let squeezed = |name: &str| name.to_ascii_lowercase().replace([' ', '-'], "").replace("regular", "");
        let wanted = squeezed(name);
        self.load(self.index().faces().find(|face| squeezed(&face.post_script_name) == wanted)?.id)
    }

    /// The first family, by name, that has a glyph for `character`.
    pub fn family_covering(&self, character: char) -> Option<String> {
        self.covering.get_or_make(&character, || {
            let has_glyph =
                |data: &[u8], index| FontRef::from_index(data, index).ok()?.cmap().ok()?.map_codepoint(character);
            let mut faces: Vec<_> =
                self.index().faces().filter_map(|face| Some((&face.families.first()?.0, face.id))).collect();
            faces.retain(|(family, _)| !Liberation::is_embedded(family));
            faces.sort();
            let found = faces.iter().find(|(_, id)| self.index().with_face_data(*id, has_glyph).flatten().is_some());
            found.map(|(family, _)| (*family).clone())
        })
    }

    fn load(&self, id: ID) -> Option<harfrust::Font> {
        let parse = |data: &[u8], index| harfrust::Font::new(data.to_vec(), index);
        self.loaded.get_or_make(&id, || self.index().with_face_data(id, parse)?)
    }
}

fn coverage(face: &FaceInfo) -> Coverage {
    const STRETCHES: [f32; 9] = [50.0, 62.5, 75.0, 87.5, 100.0, 112.5, 125.0, 150.0, 200.0];
    let weight = f32::from(face.weight.0);
    let stretch = STRETCHES[usize::from(face.stretch.to_number()) - 1];
    Coverage { weight: (weight, weight), stretch: (stretch, stretch), italic: face.style != fontdb::Style::Normal }
}
