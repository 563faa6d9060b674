//! The navigation model of a site in one browser, and its form on disk: `model.json` beside its screenshots.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;

pub(super) const FORMAT: u32 = 1;
const FILE: &str = "model.json";

/// The states that a crawl reached, and the clicks between them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// The version of the stored form.
    pub format: u32,
    /// The browser's name.
    pub browser: String,
    /// Where the crawl began.
    pub url: Option<String>,
    /// The size of the window.
    pub viewport: Viewport,
    /// The id of the first state.
    pub start: String,
    /// Why the crawl did not see all that it was asked to, if it did not.
    pub partial: Option<String>,
    /// The states, in order of discovery.
    pub states: Vec<State>,
    /// The clicks. One that changes nothing leads back to its own state.
    pub transitions: Vec<Transition>,
    /// Where it is stored.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// The inner size of a window, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

/// One thing that the site can show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Its name within the model.
    pub id: String,
    /// Its address.
    pub url: Option<String>,
    /// A PNG of the whole page, relative to the model's folder.
    pub screenshot: Option<String>,
    /// Whether some of its clicks were not tried, so that a missing transition means nothing.
    #[serde(default)]
    pub unexplored: bool,
    /// Its elements in document order; none if it lies outside the crawl's scope.
    pub nodes: Vec<Node>,
}

/// One element.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    /// Its name, in lower case.
    pub tag: String,
    /// Such as `/HTML/BODY/DIV[2]`.
    pub xpath: String,
    /// Its attributes.
    pub attributes: BTreeMap<String, String>,
    /// Its own text, with white space collapsed.
    pub text: String,
    /// Its border box.
    pub rect: Option<Rect>,
    /// Whether its styles let it be seen.
    pub visible: bool,
    /// Whether it is a link or a button, or has a click handler.
    #[serde(default)]
    pub clickable: bool,
    /// Its `z-index`.
    pub z_index: Option<f64>,
    /// Whether it has a background or a border.
    #[serde(default)]
    pub painted: bool,
    /// Whether it flows with the text around it. If unknown, its tag decides.
    pub inline: Option<bool>,
    /// Whether it is a control that the browser draws in its own way. If unknown, its tag decides.
    pub native: Option<bool>,
    /// What differs between two loads in the same browser.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub varies: BTreeSet<Aspect>,
}

/// Something about an element that may vary from load to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// Whether it is shown at all.
    Presence,
    /// Which children it shows.
    Children,
    /// Its text or its classes.
    Content,
    /// Its size, or its place in its parent.
    Geometry,
    /// Its pixels.
    Pixels,
}

/// The x, y, width and height of a box, in page pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect(pub [f64; 4]);

/// A click.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transition {
    /// The id of the state before.
    pub from: String,
    /// The id of the state after.
    pub to: String,
    /// Always `click`.
    pub action: String,
    /// What was clicked.
    pub xpath: String,
    /// Its text.
    pub text: String,
}

impl Rect {
    /// Where it begins on an axis: 0 is x, and 1 is y.
    pub(super) fn start(self, axis: usize) -> f64 {
        self.0[axis]
    }

    pub(super) fn size(self, axis: usize) -> f64 {
        self.0[axis + 2]
    }

    pub(super) fn end(self, axis: usize) -> f64 {
        self.start(axis) + self.size(axis)
    }

    /// How much of an axis both take up. It is negative if there is a gap.
    pub(super) fn common_length(self, other: Rect, axis: usize) -> f64 {
        self.end(axis).min(other.end(axis)) - self.start(axis).max(other.start(axis))
    }

    pub(super) fn overlaps(self, other: Rect) -> bool {
        (0..2).all(|axis| self.common_length(other, axis) > 0.0)
    }

    /// The least box that holds both.
    pub fn union(self, other: Rect) -> Rect {
        let [x, y] = [0, 1].map(|axis| self.start(axis).min(other.start(axis)));
        Rect([x, y, self.end(0).max(other.end(0)) - x, self.end(1).max(other.end(1)) - y])
    }
}

impl Node {
    /// Its box, if some of that can be seen on the page.
    pub(super) fn shown(&self) -> Option<Rect> {
        self.rect.filter(|rect| self.visible && (0..2).all(|axis| rect.size(axis) > 0.0 && rect.end(axis) > 0.0))
    }

    /// What a repetition of it in the same place would share with it.
    pub(super) fn spot(&self) -> Option<([u64; 4], &str, &str)> {
        Some((self.rect?.0.map(f64::to_bits), &self.tag, &self.text))
    }

    pub(super) fn attribute(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub(super) fn varies_in(&self, aspect: Aspect) -> bool {
        self.varies.contains(&aspect)
    }

    pub(super) fn is_inline(&self) -> bool {
        const TAGS: &[&str] = &["a", "abbr", "b", "br", "code", "em", "font", "i", "small", "span", "strong", "u"];
        self.inline.unwrap_or_else(|| TAGS.contains(&&*self.tag))
    }

    pub(super) fn is_native(&self) -> bool {
        self.native.unwrap_or(matches!(&*self.tag, "button" | "input" | "select" | "textarea"))
    }

    /// Whether its box has edges that can be seen.
    pub(super) fn has_edges(&self) -> bool {
        self.painted || matches!(&*self.tag, "img" | "svg" | "canvas" | "video" | "iframe" | "object" | "embed")
    }

    pub(super) fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    /// Whether it draws anything itself.
    pub(super) fn draws(&self) -> bool {
        self.has_text() || self.has_edges() || self.is_native()
    }
}

impl Model {
    /// Reads the model in a folder.
    pub fn load(folder: &Path) -> Result<Model, Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let path = folder.join(FILE);
        let text = std::fs::read_to_string(&path).map_err(|error| Error::file(&path, error))?;
        let text = text.trim_start_matches('\u{feff}');
        let Header { format } = serde_json::from_str(text).map_err(|error| Error::file(&path, error))?;
        if format != FORMAT {
            return Err(Error::file(&path, format!("it has format {format}, and this version reads format {FORMAT}")));
        }
        let model: Model = serde_json::from_str(text).map_err(|error| Error::file(&path, error))?;
        match model.fault() {
            Some(fault) => Err(Error::file(&path, fault)),
            None => Ok(Model { folder: folder.to_owned(), ..model }),
        }
    }

    fn fault(&self) -> Option<String> {
        let ids: HashSet<_> = self.states.iter().map(|state| &state.id).collect();
        let mut named = self.transitions.iter().flat_map(|click| [&click.from, &click.to]).chain([&self.start]);
        if let Some(id) = named.find(|id| !ids.contains(id)) {
            return Some(format!("there is no state `{id}`"));
        }
        self.states.iter().find_map(|State { id, nodes, screenshot, .. }| {
            let mut steps = screenshot.iter().flat_map(|name| Path::new(name).components());
            if steps.any(|step| !matches!(step, Component::Normal(_) | Component::CurDir)) {
                return Some(format!("state `{id}`: the screenshot is outside the model's folder"));
            }
            let index = (0..nodes.len()).find(|&index| nodes[index].parent.is_some_and(|parent| parent >= index))?;
            Some(format!("state `{id}`: node {index} does not come after its parent"))
        })
    }

    /// Writes `model.json` in one step, so that an interruption leaves the earlier version whole.
    pub fn save(&self) -> Result<(), Error> {
        let (draft, path) = (self.folder.join("model.json.new"), self.folder.join(FILE));
        let json = serde_json::to_vec(self).map_err(|error| Error::file(&path, error))?;
        let written = std::fs::write(&draft, json).and_then(|()| std::fs::rename(&draft, &path));
        written.map_err(|error| Error::file(&path, error))
    }

    /// The PNG of a state, if it has one.
    pub fn screenshot(&self, state: &State) -> Result<Option<Vec<u8>>, Error> {
        let path = state.screenshot.as_ref().map(|name| self.folder.join(name));
        path.map(|path| std::fs::read(&path).map_err(|error| Error::file(&path, error))).transpose()
    }
}
