//! Finding a page's CSS: the browser's sheets, `<link>`, `<style>`, `@import` and attributes.

use super::layers::Layers;
use super::place::Place;
use super::rules::{self, SheetCache};
use super::{Block, BlockId, Body, Origin, Registration, Sheet, hints};
use crate::grammar::is_among;
use crate::load::fetch;
use crate::media::{Device, Query, QueryTable};
use crate::selector::{MAX_STEPS, Match, Matches, RuleIndex, SelectorList, States};
use crate::values::Name;
use crate::{Dom, Element, Loader, NodeId, QuirksMode};
use boxproof_text::WebFace;
use cssparser::Parser;
use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use url::Url;

const MAX_IMPORT_DEPTH: usize = 16;
const MAX_LINKED_SHEETS: usize = 1000;

/// Gathers the rules of a page.
pub struct Collector<'a> {
    dom: &'a Dom,
    loader: &'a dyn Loader,
    page: Arc<str>,
    base: Arc<Url>,
    pub device: Device<'a>,
    cache: &'a SheetCache,
    index: RuleIndex,
    /// The sheets that are being read, outermost first.
    importing: Vec<Url>,
    linked: usize,
    all_queries: QueryTable,
    pub blocks: Vec<Block>,
    pub layers: Layers,
    pub faces: Vec<WebFace>,
    pub registrations: FxHashMap<Name, Registration>,
    pub counter_styles: Vec<String>,
    pub missing: Vec<String>,
}

struct Encodings;

impl cssparser::EncodingSupport for Encodings {
    type Encoding = &'static Encoding;

    fn from_label(label: &[u8]) -> Option<Self::Encoding> {
        Encoding::for_label(label)
    }

    fn utf8() -> Self::Encoding {
        UTF_8
    }

    fn is_utf16_be_or_le(encoding: &Self::Encoding) -> bool {
        [encoding_rs::UTF_16BE, encoding_rs::UTF_16LE].contains(encoding)
    }
}

impl<'a> Collector<'a> {
    pub fn new(
        dom: &'a Dom,
        loader: &'a dyn Loader,
        page: &Url,
        base: &Url,
        device: Device<'a>,
        cache: &'a SheetCache,
    ) -> Self {
        Self {
            dom,
            loader,
            page: format!("{:.200}", page.as_str()).into(),
            base: Arc::new(base.clone()),
            device,
            cache,
            index: RuleIndex::new(dom),
            importing: Vec::new(),
            linked: 0,
            all_queries: QueryTable::default(),
            blocks: Vec::new(),
            layers: Layers::default(),
            faces: Vec::new(),
            registrations: FxHashMap::default(),
            counter_styles: Vec::new(),
            missing: Vec::new(),
        }
    }

    /// Reads all style sheets, in cascade order.
    pub fn add_sheets(&mut self, encoding: &'static Encoding) {
        let dom = self.dom;
        let quirks = (dom.quirks_mode == QuirksMode::Quirks).then_some(include_str!("quirks.css"));
        for text in [include_str!("user_agent.css")].into_iter().chain(quirks) {
            let sheet = Sheet {
                file: crate::Source::USER_AGENT.into(),
                base: Arc::new(Url::parse("about:blank").expect("it is a URL")),
                quirks: false,
                ..self.sheet(text.into(), Origin::UserAgent, None)
            };
            self.add_shared(sheet, UTF_8, &Place::new(None, Query::Constant(true)));
        }
        // Of the sheets that have a title, only those with the first one apply.
        let mut preferred = None;
        for node in dom.trees().into_iter().flat_map(|tree| dom.descendants(tree)) {
            let Some(element) = dom.element(node).filter(|element| is_sheet(element)) else { continue };
            if element
                .attribute("title")
                .is_some_and(|title| !title.is_empty() && *preferred.get_or_insert(title) != title)
            {
                continue;
            }
            let query = self.device.list(&mut Parser::new(element.attribute("media").unwrap_or("")));
            let place = Place::new(Some(dom.tree(node)), query);
            if element.tag() == "style" {
                let sheet = self.sheet(dom.text_content(node), Origin::Author, place.tree);
                self.add_rules(&rules::parse(sheet, encoding, element.line, &self.device, None), &place);
            } else if let Some(href) = element.attribute("href").filter(|href| !href.trim().is_empty()) {
                let charset = element.attribute("charset").and_then(|label| Encoding::for_label(label.as_bytes()));
                match self.base.join(href) {
                    Ok(url) => self.add_linked(&url, charset.unwrap_or(encoding), place),
                    Err(error) => self.missing.push(format!("{href}: {error}")),
                }
            }
        }
    }

    /// A sheet in the page itself.
    fn sheet(&self, text: String, origin: Origin, within: Option<NodeId>) -> Sheet {
        let hosts = std::iter::successors(within.and_then(|node| self.dom.host(node)), |&host| self.dom.host(host));
        let quirks = self.dom.quirks_mode == QuirksMode::Quirks;
        Sheet {
            text,
            file: self.page.clone(),
            base: self.base.clone(),
            origin,
            quirks,
            tree_depth: hosts.count() as i16,
        }
    }

    pub(super) fn add_linked(&mut self, url: &Url, environment: &'static Encoding, place: Place) {
        if place.query == Query::Constant(false) || self.importing.contains(url) {
            return;
        }
        self.linked += 1;
        let file = format!("{:.200}", url.as_str());
        let bytes = if self.importing.len() >= MAX_IMPORT_DEPTH {
            Err(format!("imports are nested more than {MAX_IMPORT_DEPTH} deep"))
        } else if self.linked > MAX_LINKED_SHEETS {
            Err(format!("the page has more than {MAX_LINKED_SHEETS} style sheets"))
        } else {
            fetch(self.loader, url).map_err(|error| error.to_string())
        };
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(cause) => return self.missing.push(format!("{file}: {cause}")),
        };
        let (text, encoding, _) =
            cssparser::stylesheet_encoding::<Encodings>(&bytes, None, Some(environment)).decode(&bytes);
        let base = if url.cannot_be_a_base() { self.base.clone() } else { Arc::new(url.clone()) };
        let sheet = Sheet { file: file.into(), base, ..self.sheet(text.into_owned(), Origin::Author, place.tree) };
        self.importing.push(url.clone());
        self.add_shared(sheet, encoding, &place);
        self.importing.pop();
    }

    /// Adds a sheet that other pages may have too.
    fn add_shared(&mut self, sheet: Sheet, encoding: &'static Encoding, place: &Place) {
        self.add_rules(&rules::parse(sheet, encoding, 1, &self.device, Some(self.cache)), place);
    }

    fn add_block(&mut self, body: Arc<Body>, place: &Place) -> BlockId {
        let (query, containers) = (self.all_queries.intern(&place.query), place.containers.clone());
        self.blocks.push(Block { body, layer: place.layer, query, containers, uncertain: place.uncertain });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub(super) fn add_style_rule(&mut self, body: &Arc<Body>, place: &Place, selectors: &SelectorList) {
        if self.index.add(self.dom, place.tree, selectors, BlockId(self.blocks.len() as u32)) {
            self.add_block(body.clone(), place);
        }
    }

    /// The blocks that matter to each element, with the queries that those blocks depend on.
    pub fn match_elements(&mut self, states: &States) -> (Matches, QueryTable) {
        let (mut matches, abandoned) = std::mem::take(&mut self.index).match_all(self.dom, states);
        if let Some(block) = abandoned.map(|id| &self.blocks[id.0 as usize]) {
            let (file, line) = (&block.sheet.file, block.line);
            self.missing.push(format!("{file}:{line}: matching a selector takes more than {MAX_STEPS} steps"));
        }
        let (dom, unconditional) = (self.dom, Place::new(None, Query::Constant(true)));
        let mut known = FxHashMap::default();
        let mut used = vec![false; self.blocks.len()];
        for node in dom.trees().into_iter().flat_map(|tree| dom.descendants(tree)) {
            let Some(element) = dom.element(node) else { continue };
            let found = &mut matches[node.index()];
            found.retain(|found| !self.blocks[found.block.0 as usize].declarations().is_empty());
            found.iter().for_each(|found| used[found.block.0 as usize] = true);
            let inline = element.attribute("style").unwrap_or("").to_owned();
            for (text, origin) in [(hints::of(dom, node, element), Origin::Hint), (inline, Origin::StyleAttribute)] {
                if text.is_empty() {
                    continue;
                }
                // Equal hints share a block wherever they are, so that their elements can share a style.
                let line = if origin == Origin::Hint { 0 } else { element.line };
                let block = *known.entry((text, line, dom.tree(node))).or_insert_with_key(|(text, ..)| {
                    let sheet = Arc::new(self.sheet(text.clone(), origin, Some(node)));
                    self.add_block(Body::new(sheet, 0..text.len(), element.line), &unconditional)
                });
                found.insert(0, Match { pseudo: None, specificity: 0, block });
            }
        }
        let mut queries = QueryTable::default();
        for (block, used) in self.blocks.iter_mut().zip(used) {
            block.query =
                block.query.filter(|_| used).and_then(|id| queries.intern(&self.all_queries.0[id.0 as usize]));
        }
        (matches, queries)
    }
}

fn is_sheet(element: &Element) -> bool {
    let relation = |word| element.attribute("rel").is_some_and(|words| is_among(word, words));
    let is_link = element.is("link")
        && relation("stylesheet")
        && !relation("alternate")
        && element.attribute("disabled").is_none();
    let essence = |kind: &str| kind.split(';').next().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("text/css"));
    (is_link || element.tag() == "style")
        && element.attribute("type").is_none_or(|kind| kind.is_empty() || essence(kind))
}
