//! The rules of one style sheet, nested ones included, flattened into the [`Collector`].

use super::declaration::RawValue;
use super::{Collector, LayerId, Sheet, descriptors, supports};
use crate::NodeId;
use crate::grammar::{Parsed, eat, function, invalid, required, rest, valid_if};
use crate::media::{Query, SizeCondition};
use crate::selector::{Namespaces, SelectorList};
use cssparser::*;
use encoding_rs::Encoding;
use selectors::parser::ParseRelative;
use std::ops::Range;
use std::sync::Arc;
use url::Url;

/// Matching recurses once per combinator.
const MAX_SELECTOR_PARTS: usize = 1024;

/// What surrounds a rule.
#[derive(Clone)]
pub struct Place {
    /// `None` in the browser's own sheets.
    pub tree: Option<NodeId>,
    pub query: Query,
    pub layer: LayerId,
    pub uncertain: Option<&'static str>,
    pub containers: Vec<Arc<SizeCondition>>,
    /// The selectors of the style rule around it.
    pub selectors: Option<SelectorList>,
}

impl Place {
    pub fn new(tree: Option<NodeId>, query: Query) -> Self {
        Self { tree, query, layer: LayerId::default(), uncertain: None, containers: Vec::new(), selectors: None }
    }
}

pub struct RuleReader<'a, 'c> {
    pub collector: &'a mut Collector<'c>,
    pub sheet: Arc<Sheet>,
    pub encoding: &'static Encoding,
    pub first_line: u32,
    pub place: Place,
    pub namespaces: Namespaces,
    /// No rule has come yet after which `@import` and `@namespace` are invalid.
    pub at_start: bool,
    /// The declarations since the last nested rule, and their first line.
    pub run: Option<(Range<usize>, u32)>,
}

pub enum Prelude {
    Import(Url, Option<Vec<String>>, Query),
    Namespace(String, String),
    Conditional(Query),
    Container(SizeCondition),
    Uncertain(&'static str, Option<SelectorList>),
    Layer(Vec<Vec<String>>),
    FontFace,
    Property(String),
    CounterStyle(String),
    Skipped,
}

impl RuleReader<'_, '_> {
    pub fn read(&mut self, input: &mut Parser) {
        if self.place.selectors.is_some() {
            RuleBodyParser::new(input, self).for_each(drop);
            self.end_run();
        } else {
            StyleSheetParser::new(input, self).for_each(drop);
        }
    }

    fn read_inside(&mut self, input: &mut Parser, change: impl FnOnce(&mut Place)) {
        let outer = self.place.clone();
        change(&mut self.place);
        if self.place.query != Query::Constant(false) {
            self.read(input);
        }
        self.place = outer;
    }

    fn end_run(&mut self) {
        if let (Some((range, line)), Some(selectors)) = (self.run.take(), &self.place.selectors) {
            self.collector.add_rule(&self.sheet, range, self.first_line + line, &self.place, selectors);
        }
    }

    fn import(&self, input: &mut Parser) -> Parsed<Prelude> {
        let url = required(self.sheet.base.join(&input.expect_url_or_string()?).ok())?;
        let named_layer =
            |input: &mut Parser| function(input, |name, input| valid_if(name == "layer", layer_path(input)?));
        let layer = if eat(input, "layer") { Some(Vec::new()) } else { input.try_parse(named_layer).ok() };
        let supported = input.try_parse(|input| input.expect_function_matching("supports")).is_err()
            || input.parse_nested_block(|input| {
                let nested = input.try_parse(|input| supports::condition(input, &self.sheet));
                nested.or_else(|_| supports::declaration(input, &self.sheet))
            })?;
        Ok(Prelude::Import(url, layer, self.collector.device.list(input).and(Query::Constant(supported))))
    }

    /// The rules in `@scope` are taken to reach all that is under its roots.
    fn scope(&self, input: &mut Parser) -> Prelude {
        let roots = |input: &mut Parser| {
            input.expect_parenthesis_block()?;
            input.parse_nested_block(|input| required(self.namespaces.parse(input, ParseRelative::No, true)))
        };
        let roots = roots(input).ok().filter(|roots| !roots.slice().iter().any(|root| root.has_parent_selector()));
        rest(input);
        Prelude::Uncertain(
            "@scope",
            roots.or_else(|| self.namespaces.parse(&mut Parser::new("*"), ParseRelative::No, true)),
        )
    }
}

fn layer_path(input: &mut Parser) -> Parsed<Vec<String>> {
    let mut path = vec![input.expect_ident()?.to_string()];
    while input.try_parse(|input| input.expect_delim('.')).is_ok() {
        path.push(input.expect_ident()?.to_string());
    }
    Ok(path)
}

impl<'i> AtRuleParser<'i> for RuleReader<'_, '_> {
    type Prelude = Prelude;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<Prelude> {
        Ok(match_ignore_ascii_case! { &name,
            "import" if self.at_start => self.import(input)?,
            "namespace" if self.at_start => {
                let prefix = input.try_parse(|input| input.expect_ident().map(|prefix| prefix.to_string()));
                Prelude::Namespace(prefix.unwrap_or_default(), input.expect_url_or_string()?.to_string())
            },
            "media" => Prelude::Conditional(self.collector.device.list(input)),
            "supports" => Prelude::Conditional(Query::Constant(supports::condition(input, &self.sheet)?)),
            "container" if !input.is_exhausted() => match SizeCondition::parse(input, &self.sheet.context(false)) {
                Some(condition) => Prelude::Container(condition),
                None => Prelude::Uncertain("@container", None),
            },
            "scope" => self.scope(input),
            "layer" if input.is_exhausted() => Prelude::Layer(vec![Vec::new()]),
            "layer" => Prelude::Layer(input.parse_comma_separated(layer_path)?),
            "font-face" => Prelude::FontFace,
            "property" => Prelude::Property(input.expect_ident()?.to_string()),
            "counter-style" => Prelude::CounterStyle(input.expect_ident()?.to_string()),
            "keyframes" | "-webkit-keyframes" | "page" | "starting-style" => {
                rest(input);
                Prelude::Skipped
            },
            _ => return invalid(),
        })
    }

    fn rule_without_block(&mut self, prelude: Prelude, _: &ParserState) -> Result<(), ()> {
        match prelude {
            Prelude::Import(url, layer, query) => {
                let mut place = Place { query: self.place.query.clone().and(query), ..self.place.clone() };
                place.layer = layer.map_or(place.layer, |path| self.collector.layers.declare(place.layer, &path));
                self.collector.add_linked(&url, self.encoding, place);
            }
            Prelude::Namespace(prefix, url) => self.namespaces.0.push((prefix.as_str().into(), url.as_str().into())),
            Prelude::Layer(paths) => {
                for path in paths {
                    self.collector.layers.declare(self.place.layer, &path);
                }
            }
            _ => return Err(()),
        }
        Ok(())
    }

    fn parse_block(&mut self, prelude: Prelude, start: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.at_start = false;
        self.end_run();
        match prelude {
            Prelude::Conditional(query) => {
                self.read_inside(input, |place| place.query = place.query.clone().and(query))
            }
            Prelude::Container(condition) => {
                self.read_inside(input, |place| place.containers.push(Arc::new(condition)))
            }
            Prelude::Uncertain(rule, roots) => self.read_inside(input, |place| {
                place.uncertain = place.uncertain.filter(|outer| *outer == "@scope").or(Some(rule));
                place.selectors = roots.or(place.selectors.take());
            }),
            Prelude::Layer(paths) if paths.len() == 1 => {
                let layer = self.collector.layers.declare(self.place.layer, &paths[0]);
                self.read_inside(input, |place| place.layer = layer);
            }
            Prelude::FontFace => {
                let face = required(descriptors::font_face(input, &self.sheet.context(false)))?;
                let line = self.first_line + start.source_location().line;
                self.collector.add_face(face, &self.place.query, &self.sheet.file, line);
            }
            Prelude::Property(name) => {
                let registration = required(descriptors::registration(input, &self.sheet.context(false)))?;
                self.collector.registrations.insert(name.into(), registration);
            }
            Prelude::CounterStyle(name) => self.collector.counter_styles.push(name),
            _ => {}
        }
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for RuleReader<'_, '_> {
    type Prelude = SelectorList;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<SelectorList> {
        let selectors = required(match &self.place.selectors {
            None => self.namespaces.parse(input, ParseRelative::No, true),
            Some(parent) => {
                let text = rest(input);
                let text = if self.place.uncertain == Some("@scope") { &text.replace(":scope", "&") } else { text };
                let nested = self.namespaces.parse(&mut Parser::new(text), ParseRelative::ForNesting, true);
                nested.map(|nested| nested.replace_parent_selector(parent))
            }
        })?;
        if selectors.slice().iter().any(|selector| selector.len() > MAX_SELECTOR_PARTS) {
            self.collector
                .missing
                .push(format!("{}: a selector has more than {MAX_SELECTOR_PARTS} parts", self.sheet.file));
            return invalid();
        }
        Ok(selectors)
    }

    fn parse_block(&mut self, selectors: SelectorList, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.at_start = false;
        self.end_run();
        let start = input.state();
        let body = rest(input);
        if body.contains('{') {
            input.reset(&start);
            self.read_inside(input, |place| place.selectors = Some(selectors));
        } else {
            let (from, line) = (start.position().byte_index(), self.first_line + start.source_location().line);
            self.collector.add_rule(&self.sheet, from..from + body.len(), line, &self.place, &selectors);
        }
        Ok(())
    }
}

impl<'i> DeclarationParser<'i> for RuleReader<'_, '_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, start: &ParserState) -> Parsed<()> {
        RawValue::read(input, name.starts_with("--"))?;
        let from = start.position().byte_index();
        self.run.get_or_insert((from..from, start.source_location().line)).0.end = input.position().byte_index();
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for RuleReader<'_, '_> {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
