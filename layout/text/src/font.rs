//! A resolved family list: the faces to try, in order, for each character.

use crate::face::Face;
use crate::liberation::{Liberation, parse};
use crate::library::Sources;
use crate::matching::closest;
use crate::shape::{Shaped, Shaper};
use crate::{Cache, FontFamily, FontSpec, Metrics, WebFace};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A font without a size. It is cheap to clone, and loads its files when it is first measured.
#[derive(Clone)]
pub struct Font(Arc<Resolved>);

struct Resolved {
    sources: Arc<Sources>,
    spec: FontSpec,
    size: Option<f32>,
    candidates: Vec<Candidate>,
    primary: OnceLock<(usize, Arc<Face>)>,
    installed_fallbacks: Cache<String, Option<Arc<Face>>>,
    sized: Cache<u32, Font>,
    /// Left to right, and right to left.
    runs: [Cache<String, Arc<Shaped>>; 2],
}

/// A face that is tried for characters that the ones before it lack.
pub(crate) struct Candidate {
    family: FontFamily,
    /// The place of its `@font-face` rule in the library.
    rule: Option<usize>,
    face: OnceLock<Option<Arc<Face>>>,
}

impl Font {
    pub(crate) fn new(sources: Arc<Sources>, spec: FontSpec, size: Option<f32>) -> Self {
        let mut candidates = Vec::new();
        for family in spec.families.iter().chain(&[FontFamily::Serif, FontFamily::SansSerif, FontFamily::Monospace]) {
            let named =
                |face: &WebFace| matches!(family, FontFamily::Named(name) if name.eq_ignore_ascii_case(&face.family));
            let rules = sources.web.faces.iter().enumerate().filter(|(_, face)| named(face));
            let rules = closest(&spec, rules.map(|(index, face)| (face.coverage(), Some(index))));
            let rules = if rules.is_empty() { vec![None] } else { rules };
            let candidate = |rule| Candidate { family: family.clone(), rule, face: OnceLock::new() };
            candidates.extend(rules.into_iter().rev().map(candidate));
        }
        Self(Arc::new(Resolved {
            sources,
            spec,
            size,
            candidates,
            primary: OnceLock::new(),
            installed_fallbacks: Cache::default(),
            sized: Cache::default(),
            runs: Default::default(),
        }))
    }

    /// A number that no other living font has.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The metrics of the first available face.
    pub fn metrics(&self) -> &Metrics {
        &self.primary().metrics
    }

    /// Whether its measures in em change with the size: it has an optical size axis or synthetic small capitals.
    pub fn depends_on_size(&self) -> bool {
        self.primary().optical || self.primary().synthetic_caps
    }

    /// The font as it is at `px`. Most fonts are the same at every size.
    pub fn at_size(&self, px: f32) -> Font {
        if !self.depends_on_size() {
            return self.clone();
        }
        self.0.sized.get_or_make(&px.to_bits(), || Font::new(self.0.sources.clone(), self.0.spec.clone(), Some(px)))
    }

    /// Measures a run of text that has one direction.
    pub fn shape(&self, text: &str, rtl: bool) -> Arc<Shaped> {
        self.0.runs[usize::from(rtl)].get_or_make(text, || Arc::new(Shaper::new(self, text, rtl).run()))
    }

    pub(crate) fn spec(&self) -> &FontSpec {
        &self.0.spec
    }

    /// Chromium sets synthetic small capitals at 70% of the size, rounded to whole pixels.
    pub(crate) fn small_caps_scale(&self) -> f32 {
        self.0.size.filter(|size| *size > 0.0).map_or(0.7, |size| (size * 0.7).round() / size)
    }

    pub(crate) fn candidates(&self) -> &[Candidate] {
        &self.0.candidates
    }

    pub(crate) fn rule(&self, candidate: &Candidate) -> Option<&WebFace> {
        candidate.rule.map(|index| &self.0.sources.web.faces[index])
    }

    pub(crate) fn primary(&self) -> &Arc<Face> {
        let first_available = || {
            let has_space = |candidate: &Candidate| self.rule(candidate).is_none_or(|rule| rule.covers(' '));
            let mut usable = self.candidates().iter().enumerate().filter(|(_, candidate)| has_space(candidate));
            let found = usable.find_map(|(index, candidate)| Some((index, self.face(candidate)?.clone())));
            found.expect("the list ends with embedded fonts")
        };
        &self.0.primary.get_or_init(first_available).1
    }

    pub(crate) fn face<'a>(&self, candidate: &'a Candidate) -> Option<&'a Arc<Face>> {
        let load = || {
            let Resolved { sources, spec, size, .. } = &*self.0;
            let rule = self.rule(candidate);
            let file = match (rule, &candidate.family) {
                (Some(rule), _) => sources.web.load(rule, &sources.installed, &sources.files),
                (None, family @ FontFamily::Named(name)) => {
                    sources.installed.family(name, spec).or_else(|| self.embedded(family))
                }
                (None, generic) => self.embedded(generic),
            };
            Some(Arc::new(Face::new(file?, spec, rule, *size)))
        };
        candidate.face.get_or_init(load).as_ref()
    }

    fn embedded(&self, family: &FontFamily) -> Option<harfrust::Font> {
        let file = Liberation::standing_in_for(family)?.file(self.0.spec.weight >= 600.0, self.0.spec.italic);

        Some(self.0.sources.files.embedded.get_or_make(&file.as_ptr().addr(), || parse(file)))
    }

    pub(crate) fn installed_fallback(&self, character: char) -> Option<Arc<Face>> {
        let Resolved { sources, spec, size, installed_fallbacks, .. } = &*self.0;
        let family = sources.installed.family_covering(character)?;
        let load = || Some(Arc::new(Face::new(sources.installed.family(&family, spec)?, spec, None, *size)));
        installed_fallbacks.get_or_make(&family, load)
    }

    /// A warning if the font has been used and its first choice was not there.
    pub(crate) fn substitution(&self) -> Option<String> {
        let (wanted, used) = (&self.candidates()[0], &self.candidates()[self.0.primary.get()?.0]);
        let FontFamily::Named(name) = &wanted.family else { return None };
        let replacement = match (&used.family, Liberation::standing_in_for(&used.family)) {
            (FontFamily::Named(name), _) => name.to_string(),
            (_, generic) => format!("Liberation {:?}", generic?),
        };
        let missing = wanted.face.get()?.is_none() && wanted.family != used.family;
        missing.then(|| format!("the font \"{name}\" is not available: text is measured in {replacement}"))
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.spec.fmt(f)
    }
}
