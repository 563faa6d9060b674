//! The text of one style sheet in, its rules out. They do not depend on the page, so pages share them.

use super::declaration::RawValue;
use super::{Body, Registration, Sheet, descriptors, supports};
use crate::grammar::{Parsed, eat, function, invalid, required, rest, valid_if};
use crate::media::{Device, Query, SizeCondition};
use crate::selector::{Namespaces, SelectorList, has_more_parts};
use crate::values::Name;
use boxproof_text::{Recent, WebFace};
use cssparser::*;
use encoding_rs::Encoding;
use selectors::parser::ParseRelative;
use std::ops::Range;
use std::sync::Arc;
use url::Url;

/// Matching recurses once per combinator.
const MAX_SELECTOR_PARTS: usize = 1024;
/// Each `&` stands for all the selectors around it, so nesting can double the work of matching at each level.
const MAX_EXPANDED_PARTS: usize = 10_000;

/// A rule. Nested style rules are flattened.
pub enum Rule {
    Style(SelectorList, Arc<Body>),
    Group(Group, Vec<Rule>),
    /// With the encoding to fall back on.
    Import(Box<Url>, &'static Encoding),
    /// With its file and line.
    FontFace(Box<WebFace>, String),
    Property(Name, Registration),
    CounterStyle(String),
    /// Why a valid rule was not read.
    Refused(String),
}

/// What an at-rule says of the rules in it.
pub enum Group {
    Conditional(Query),
    Container(Arc<SizeCondition>),
    Uncertain(&'static str),
    /// An empty path is an anonymous layer.
    Layer(Vec<String>),
}

/// All that the rules of a sheet depend on.
#[derive(PartialEq, Eq, Hash)]
pub struct Reading {
    sheet: Arc<Sheet>,
    encoding: &'static Encoding,
    first_line: u32,
    screen: Option<(u32, u32)>,
    features: Vec<(String, String)>,
}

/// Weighed by the length of their text.
pub type SheetCache = Recent<Reading, Arc<[Rule]>, { 2 << 20 }>;

/// The rules of a sheet, from the cache if one is given.
pub fn parse(
    sheet: Sheet,
    encoding: &'static Encoding,
    first_line: u32,
    device: &Device,
    cache: Option<&SheetCache>,
) -> Arc<[Rule]> {
    let sheet = Arc::new(sheet);
    let read = || {
        let mut reader = RuleReader {
            device,
            sheet: sheet.clone(),
            encoding,
            first_line,
            rules: Vec::new(),
            selectors: None,
            in_scope: false,
            namespaces: Namespaces::default(),
            at_start: true,
            run: None,
        };
        reader.read(&mut Parser::new(&sheet.text));
        reader.rules.into()
    };
    let Some(cache) = cache else { return read() };
    let screen = device.screen.map(|(width, height)| (width.to_bits(), height.to_bits()));
    let reading = Reading { sheet: sheet.clone(), encoding, first_line, screen, features: device.features.to_vec() };
    cache.get_or_make(reading, sheet.text.len() + 1000, read)
}

struct RuleReader<'a, 'c> {
    device: &'a Device<'c>,
    sheet: Arc<Sheet>,
    encoding: &'static Encoding,
    first_line: u32,
    /// Those of the innermost group so far.
    rules: Vec<Rule>,
    /// The selectors of the style rule around it.
    selectors: Option<SelectorList>,
    in_scope: bool,
    namespaces: Namespaces,
    /// No rule has come yet after which `@import` and `@namespace` are invalid.
    at_start: bool,
    /// The declarations since the last nested rule, and their first line.
    run: Option<(Range<usize>, u32)>,
}

enum Prelude {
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
    fn read(&mut self, input: &mut Parser) {
        if self.selectors.is_some() {
            RuleBodyParser::new(input, self).for_each(drop);
            self.end_run();
        } else {
            StyleSheetParser::new(input, self).for_each(drop);
        }
    }

    fn read_under(&mut self, input: &mut Parser, selectors: Option<SelectorList>) {
        let inner = selectors.or_else(|| self.selectors.clone());
        let outer = std::mem::replace(&mut self.selectors, inner);
        self.read(input);
        self.selectors = outer;
    }

    fn read_group(&mut self, input: &mut Parser, group: Group, selectors: Option<SelectorList>) {
        let outer = std::mem::take(&mut self.rules);
        self.read_under(input, selectors);
        let inner = std::mem::replace(&mut self.rules, outer);
        self.rules.push(Rule::Group(group, inner));
    }

    fn end_run(&mut self) {
        if let (Some((range, line)), Some(selectors)) = (self.run.take(), &self.selectors) {
            self.rules
                .push(Rule::Style(selectors.clone(), Body::new(self.sheet.clone(), range, self.first_line + line)));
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
        Ok(Prelude::Import(url, layer, self.device.list(input).and(Query::Constant(supported))))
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
            "media" => Prelude::Conditional(self.device.list(input)),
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
                let import = Rule::Group(Group::Conditional(query), vec![Rule::Import(url.into(), self.encoding)]);
                self.rules.push(match layer {
                    Some(path) => Rule::Group(Group::Layer(path), vec![import]),
                    None => import,
                });
            }
            Prelude::Namespace(prefix, url) => self.namespaces.0.push((prefix.as_str().into(), url.as_str().into())),
            Prelude::Layer(paths) => {
                self.rules.extend(paths.into_iter().map(|path| Rule::Group(Group::Layer(path), Vec::new())));
            }
            _ => return Err(()),
        }
        Ok(())
    }

    fn parse_block(&mut self, prelude: Prelude, start: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.at_start = false;
        self.end_run();
        match prelude {
            Prelude::Conditional(Query::Constant(false)) => {}
            Prelude::Conditional(query) => self.read_group(input, Group::Conditional(query), None),
            Prelude::Container(condition) => self.read_group(input, Group::Container(Arc::new(condition)), None),
            Prelude::Uncertain(rule, roots) => {
                let outer = self.in_scope;
                self.in_scope |= rule == "@scope";
                self.read_group(input, Group::Uncertain(if outer { "@scope" } else { rule }), roots);
                self.in_scope = outer;
            }
            Prelude::Layer(mut paths) if paths.len() == 1 => {
                self.read_group(input, Group::Layer(paths.remove(0)), None)
            }
            Prelude::FontFace => {
                let face = required(descriptors::font_face(input, &self.sheet.context(false)))?;
                let line = self.first_line + start.source_location().line;
                self.rules.push(Rule::FontFace(face.into(), format!("{}:{line}", self.sheet.file)));
            }
            Prelude::Property(name) => {
                let registration = required(descriptors::registration(input, &self.sheet.context(false)))?;
                self.rules.push(Rule::Property(name.into(), registration));
            }
            Prelude::CounterStyle(name) => self.rules.push(Rule::CounterStyle(name)),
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
        let selectors = required(match &self.selectors {
            None => self.namespaces.parse(input, ParseRelative::No, true),
            Some(parent) => {
                let text = rest(input);
                let text = if self.in_scope { &text.replace(":scope", "&") } else { text };
                let nested = self.namespaces.parse(&mut Parser::new(text), ParseRelative::ForNesting, true);
                nested.map(|nested| nested.replace_parent_selector(parent))
            }
        })?;
        let (mut all, is_nested) = (selectors.slice().iter(), self.selectors.is_some());
        let excess = if all.clone().any(|selector| selector.len() > MAX_SELECTOR_PARTS) {
            format!("a selector has more than {MAX_SELECTOR_PARTS} parts")
        } else if is_nested && all.any(|selector| has_more_parts(selector, MAX_EXPANDED_PARTS)) {
            format!("a nested selector has more than {MAX_EXPANDED_PARTS} parts once each `&` is written out")
        } else {
            return Ok(selectors);
        };
        let line = self.first_line + input.current_source_location().line;
        self.rules.push(Rule::Refused(format!("{}:{line}: {excess}", self.sheet.file)));
        invalid()
    }

    fn parse_block(&mut self, selectors: SelectorList, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.at_start = false;
        self.end_run();
        let start = input.state();
        let body = rest(input);
        if body.contains('{') {
            input.reset(&start);
            self.read_under(input, Some(selectors));
        } else {
            let (from, line) = (start.position().byte_index(), self.first_line + start.source_location().line);
            self.rules.push(Rule::Style(selectors, Body::new(self.sheet.clone(), from..from + body.len(), line)));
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
