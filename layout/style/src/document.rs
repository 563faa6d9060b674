//! A loaded page: its tree, its rules matched to its elements, its fonts and its images.

use crate::cascade::{Cascade, Memo};
use crate::grammar::{Context, PageFacts};
use crate::image::{Choice, Density, choices};
use crate::load::fetch;
use crate::media::{Device, is_true};
use crate::selector::States;
use crate::sheet::Collector;
use crate::*;
use boxproof_text::{Cache, Font, FontLibrary, Installed};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What is fixed about the browser while its window and font size vary.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// What `device-width` and `device-height` see; by default, the window.
    pub screen: Option<(f32, f32)>,
    /// Values for some of [`MEDIA_FEATURES`].
    pub features: Vec<(String, String)>,
    /// Selectors that end in a state to force on their elements, such as `nav li:hover`.
    pub states: Vec<String>,
    /// Where to look for the fonts that a page does not bring.
    pub fonts: Installed,
    /// What earlier pages have left for later ones.
    pub cache: LoadCache,
}

/// A page, ready to be styled for any outcome of its media queries.
pub struct Document {
    pub dom: Dom,
    pub url: Url,
    /// What relative URLs in the page refer to.
    pub base: Url,
    /// The style sheets that could not be read in full, each with the cause. No proof holds without them.
    pub missing_sheets: Vec<String>,
    loader: Arc<dyn Loader>,
    queries: Vec<Query>,
    cascade: Cascade,
    image_choices: FxHashMap<NodeId, Vec<Choice>>,
    image_sizes: Cache<Url, Result<NaturalSize, String>>,
}

impl Document {
    /// Loads a page for a desktop browser with default settings.
    pub fn load(url: &Url, loader: Arc<dyn Loader>) -> Result<Self, LoadError> {
        Self::load_with(url, loader, &Environment::default())
    }

    /// Loads a page and its style sheets. Fonts and images load when they are first needed.
    pub fn load_with(url: &Url, loader: Arc<dyn Loader>, environment: &Environment) -> Result<Self, LoadError> {
        for (name, value) in &environment.features {
            if !MEDIA_FEATURES.iter().any(|(known, values)| known == name && values.contains(&value.as_str())) {
                return Err(LoadError::MediaFeature { name: name.clone(), value: value.clone() });
            }
        }
        let bytes = fetch(&*loader, url).map_err(|cause| LoadError::Unreadable { url: url.to_string(), cause })?;
        let (dom, encoding) = Dom::parse(&bytes).map_err(|excess| LoadError::TooLarge {
            url: url.to_string(),
            line: excess.0,
            excess: excess.1,
        })?;
        let href =
            dom.elements().iter().filter(|&&node| dom.is(node, "base")).find_map(|&node| dom.attribute(node, "href"));
        let base = href.and_then(|href| url.join(href).ok()).unwrap_or_else(|| url.clone());

        let device = Device { screen: environment.screen, features: &environment.features, cx: Context::new(&base) };
        let mut collector = Collector::new(&dom, &*loader, url, &base, device, &environment.cache.sheets);
        collector.add_sheets(encoding);
        let (matches, mut queries) = collector.match_elements(&States::force(&dom, &environment.states)?);
        let Collector { device, blocks, layers, faces, registrations, counter_styles, missing, .. } = collector;

        let nodes = dom.trees().into_iter().flat_map(|tree| dom.descendants(tree));
        let images = nodes.map(|node| (node, choices(&dom, node, &device, &mut queries)));
        let image_choices = images.filter(|(_, choices)| !choices.is_empty()).collect();
        let font_loader = loader.clone();
        let fetch_font = move |url: &str| {
            fetch(&*font_loader, &Url::parse(url).map_err(|error| error.to_string())?)
                .map_err(|error| error.to_string())
        };
        let page = PageFacts {
            fonts: FontLibrary::new(
                faces,
                environment.fonts.clone(),
                Box::new(fetch_font),
                environment.cache.fonts.clone(),
            ),
            prefers_dark: device.discrete("prefers-color-scheme") == Some("dark"),
            quirks: dom.quirks_mode == QuirksMode::Quirks,
            counter_styles,
        };
        let (memo, container_queries) = (Memo::default(), Default::default());
        let mut cascade =
            Cascade { blocks, matches, layer_ranks: layers.ranks(), registrations, page, memo, container_queries };
        if cascade.blocks.iter().any(|block| !block.containers.is_empty()) {
            cascade.add_container_queries(&dom, &mut queries);
        }
        Ok(Self {
            cascade,
            dom,
            url: url.clone(),
            base,
            missing_sheets: missing,
            loader,
            queries: queries.0,
            image_choices,
            image_sizes: Cache::default(),
        })
    }

    /// The distinct media and container queries that some element's style or image depends on.
    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    /// The styles where each of [`Self::queries`] has the given truth value.
    ///
    /// Elements with the same rules and equal values share one `Arc`, across calls too.
    pub fn cascade(&self, truth: &[bool]) -> Styles {
        assert_eq!(truth.len(), self.queries.len(), "there is one truth value per query");
        self.cascade.run(&self.dom, truth)
    }

    /// The styles of the media cell that holds `viewport`.
    pub fn styles_at(&self, viewport: Viewport) -> Styles {
        self.cascade(&self.queries.iter().map(|query| query.holds(viewport)).collect::<Vec<_>>())
    }

    /// The declaration that gives a property its value on an element, or on the ancestor that it inherits from.
    pub fn source(&self, styles: &Styles, node: NodeId, pseudo: Option<Pseudo>, longhand: Longhand) -> Option<Source> {
        self.cascade.source(&self.dom, styles, node, pseudo, longhand)
    }

    /// The font of a style.
    pub fn font(&self, style: &ComputedStyle) -> Font {
        self.cascade.page.fonts.font(&style.font_spec())
    }

    /// The bytes of one of the page's files.
    pub fn bytes(&self, url: &Url) -> std::io::Result<Vec<u8>> {
        fetch(&*self.loader, url)
    }

    /// The natural size of an image; `None`, with a warning, if it is missing or broken.
    pub fn image_size(&self, url: &Url) -> Option<NaturalSize> {
        let measure = || {
            let bytes = self.bytes(url).map_err(|error| error.to_string())?;
            NaturalSize::of_file(&bytes).ok_or_else(|| "it is not an image".to_owned())
        };
        self.image_sizes.get_or_make(url, measure).ok()
    }

    fn image_choice(&self, styles: &Styles, node: NodeId) -> Option<&Choice> {
        self.image_choices.get(&node)?.iter().find(|choice| is_true(choice.query, &styles.truth))
    }

    /// Whether each element shows the same image in two cells.
    pub(crate) fn has_same_images(&self, a: &Styles, b: &Styles) -> bool {
        let choice = |styles, node| self.image_choice(styles, node).map(std::ptr::from_ref);
        self.image_choices.keys().all(|&node| choice(a, node) == choice(b, node))
    }

    /// The URL of the image that an element shows.
    pub fn element_image_url(&self, styles: &Styles, node: NodeId) -> Option<Url> {
        self.base.join(&self.image_choice(styles, node)?.url).ok()
    }

    /// The image that an element shows, at the density that `srcset` gives it.
    pub fn element_image(&self, styles: &Styles, node: NodeId) -> ElementImage {
        let Some(choice) = self.image_choice(styles, node) else { return ElementImage::Absent };
        let Some(size) = self.element_image_url(styles, node).and_then(|url| self.image_size(&url)) else {
            return ElementImage::Broken;
        };
        match (&choice.density, size.width.zip(size.ratio)) {
            (Density::Fixed(density), _) => ElementImage::Loaded(size.at_density(*density)),
            (Density::Fitted { claimed, slot }, Some((width, ratio))) => {
                ElementImage::Fluid { width: slot.clone() * (width / claimed), ratio }
            }
            (Density::Fitted { .. }, None) => ElementImage::Loaded(size),
        }
    }

    /// The images and fonts that were needed so far and did not load, the fonts that were substituted,
    /// and the lack of a hyphenation dictionary.
    pub fn warnings(&self) -> Vec<String> {
        let describe = |url: &Url, size: &Result<_, String>| {
            Some(format!("cannot load the image {:.200}: {}", url.as_str(), size.as_ref().err()?))
        };
        let mut warnings = [self.image_sizes.report(describe), self.cascade.page.fonts.warnings()].concat();
        // Without a language, no browser hyphenates.
        let has_language = || self.dom.elements().iter().any(|&node| self.dom.attribute(node, "lang").is_some());
        if self.cascade.asks_for_hyphenation() && has_language() {
            warnings.push(
                "no hyphenation dictionary is available: `hyphens: auto` breaks words only at soft hyphens".into(),
            );
        }
        warnings
    }
}
