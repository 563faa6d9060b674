//! Custom properties, and the substitution of `var()` and `env()`.

use super::Cascade;
use super::order::{Contender, Level};
use crate::Source;
use crate::grammar::{Parsed, eat_comma, invalid, required, valid_if};
use crate::properties::Property;
use crate::sheet::{BlockId, Specified, Wide};
use crate::values::Name;
use cssparser::{Parser, Token};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Chromium's limit on the length of a substituted value.
const MAX_BYTES: usize = 2 << 20;
/// How deeply references and brackets may nest.
const MAX_DEPTH: usize = 200;

/// A value with its references substituted.
#[derive(Clone, Default, PartialEq)]
pub struct Substituted {
    /// `None` is the guaranteed-invalid value.
    pub text: Option<Name>,
    /// A declaration that is not modelled and may have changed it.
    pub doubt: Option<Arc<Source>>,
}

/// The custom properties that one element changes, and those around it.
#[derive(Default)]
pub struct Variables {
    outer: Option<Arc<Variables>>,
    own: Arc<FxHashMap<Name, Substituted>>,
    /// It has a property that is not inherited, so children cannot share it.
    has_private: bool,
}

impl Variables {
    fn get(&self, name: &str) -> Option<&Substituted> {
        std::iter::successors(Some(self), |scope| scope.outer.as_deref()).find_map(|scope| scope.own.get(name))
    }

    /// What the element that has these hands down of a property.
    fn handed_down(&self, cascade: &Cascade, name: &str) -> Option<&Substituted> {
        if inherits(cascade, name) { self.get(name) } else { self.own.get(name) }
    }

    pub fn same(a: &Arc<Self>, b: &Arc<Self>) -> bool {
        Arc::ptr_eq(a, b) || (a.outer.as_ref().map(Arc::as_ptr) == b.outer.as_ref().map(Arc::as_ptr) && a.own == b.own)
    }
}

/// How an element's custom properties follow from its parent's.
pub struct Derivation {
    /// Those of the parent's that it or its style depends on.
    read: Vec<Name>,
    own: Arc<FxHashMap<Name, Substituted>>,
    has_private: bool,
}

impl Derivation {
    /// What the element's children see.
    pub fn under(&self, parent: &Arc<Variables>) -> Arc<Variables> {
        if self.own.is_empty() && !parent.has_private {
            return parent.clone();
        }
        Arc::new(Variables { outer: Some(parent.clone()), own: self.own.clone(), has_private: self.has_private })
    }

    /// The same under a `new` parent, if that agrees with the `old` one in all that was read.
    pub fn repeat(&self, cascade: &Cascade, old: &Variables, new: &Arc<Variables>) -> Option<Arc<Variables>> {
        let agrees = |name: &Name| old.handed_down(cascade, name) == new.handed_down(cascade, name);
        self.read.iter().all(agrees).then(|| self.under(new))
    }
}

fn inherits(cascade: &Cascade, name: &str) -> bool {
    cascade.registrations.get(name).is_none_or(|registration| registration.inherits)
}

enum Progress<'a> {
    Declared(Contender<'a>),
    /// Meeting it again closes a cycle.
    Started(usize),
    Done(Substituted),
}

/// Computes the custom properties of one element.
pub struct Resolver<'a> {
    cascade: &'a Cascade,
    blocks: &'a [BlockId],
    parent: &'a Variables,
    read: Vec<Name>,
    declared: FxHashMap<&'a str, Progress<'a>>,
    doubts: FxHashMap<&'a str, Contender<'a>>,
    depth: usize,
    /// The least depth of a property that is part of a cycle and not yet done.
    cycle: Option<usize>,
    doubt: Option<Arc<Source>>,
    current: Option<Contender<'a>>,
}

fn custom_name<'a>(contender: &Contender<'a>) -> Option<&'a Name> {
    if let Property::Custom(name) = &contender.declaration.property { Some(name) } else { None }
}

impl<'a> Resolver<'a> {
    pub fn new(cascade: &'a Cascade, blocks: &'a [BlockId], parent: &'a Variables) -> Self {
        let (mut declared, mut doubts) = (FxHashMap::default(), FxHashMap::<_, Contender>::default());
        for contender in cascade.contenders(blocks) {
            let Some(name) = custom_name(&contender) else { continue };
            if matches!(declared.get(&**name), Some(Progress::Declared(best)) if best.level > contender.level) {
                continue;
            }
            if contender.block.uncertain.is_some() {
                doubts.insert(&**name, contender);
                continue;
            }
            if doubts.get(&**name).is_some_and(|doubt| doubt.level <= contender.level) {
                doubts.remove(&**name);
            }
            declared.insert(&**name, Progress::Declared(contender));
        }
        Self {
            cascade,
            blocks,
            parent,
            read: Vec::new(),
            declared,
            doubts,
            depth: 0,
            cycle: None,
            doubt: None,
            current: None,
        }
    }

    pub fn finish(mut self) -> Derivation {
        let mut own = FxHashMap::default();
        let mut has_private = false;
        if !self.declared.is_empty() || !self.doubts.is_empty() {
            for name in self.cascade.contenders(self.blocks).filter_map(|contender| custom_name(&contender)) {
                let value = self.value(name);
                if value != self.undeclared(name) {
                    has_private |= !inherits(self.cascade, name);
                    own.insert(name.clone(), value);
                }
            }
        }
        Derivation { read: self.read, own: Arc::new(own), has_private }
    }

    fn initial(&self, name: &str) -> Substituted {
        Substituted { text: self.cascade.registrations.get(name).and_then(|it| it.initial.clone()), doubt: None }
    }

    fn inherited(&mut self, name: &str) -> Substituted {
        self.read.push(name.into());
        self.parent.handed_down(self.cascade, name).cloned().unwrap_or_else(|| self.initial(name))
    }

    fn undeclared(&mut self, name: &str) -> Substituted {
        if inherits(self.cascade, name) { self.inherited(name) } else { self.initial(name) }
    }

    fn value(&mut self, name: &str) -> Substituted {
        let mut value = match self.declared.get_key_value(name) {
            None => self.undeclared(name),
            Some((_, Progress::Done(value))) => value.clone(),
            Some((_, &Progress::Started(depth))) => {
                self.cycle = Some(self.cycle.map_or(depth, |known| known.min(depth)));
                Substituted::default()
            }
            Some((&name, &Progress::Declared(contender))) => {
                self.declared.insert(name, Progress::Started(self.depth));
                let outer_cycle = self.cycle.take();
                let mut value = self.declared_value(name, contender);
                if self.cycle.is_some() {
                    value.text = None;
                }
                if value.text.is_none() && self.cascade.registrations.contains_key(name) {
                    value.text = self.undeclared(name).text;
                }
                self.cycle = self.cycle.filter(|&start| start < self.depth).into_iter().chain(outer_cycle).min();
                self.declared.insert(name, Progress::Done(value.clone()));
                value
            }
        };
        value.doubt = value.doubt.or_else(|| self.doubts.get(name).map(source));
        value
    }

    fn declared_value(&mut self, name: &str, contender: Contender<'a>) -> Substituted {
        let text = contender.block.value(contender.declaration);
        let mut value = match contender.declaration.specified {
            Specified::Wide(Wide::Initial) => return self.initial(name),
            Specified::Wide(Wide::Inherit) => return self.inherited(name),
            Specified::Wide(Wide::Unset) => return self.undeclared(name),
            Specified::Wide(keyword) => {
                let limit: Level = self.cascade.reverted(contender.block, keyword);
                let lower = |it: &Contender| it.level < limit && custom_name(it).is_some_and(|own| **own == *name);
                let winner = self.cascade.contenders(self.blocks).filter(lower).max_by_key(|it| it.level);
                return match winner {
                    Some(winner) => self.declared_value(name, winner),
                    None => self.undeclared(name),
                };
            }
            Specified::Substituted => self.substitute(contender),
            _ => Substituted { text: Some(text.into()), doubt: None },
        };
        let is_length = self.cascade.registrations.get(name).is_some_and(|it| it.is_length && it.inherits);
        if is_length && value.text.as_ref().is_some_and(|text| has_font_unit(text)) {
            value.doubt = Some(source(&contender));
        }
        value
    }

    /// The value of a declaration that has `var()` or `env()`.
    pub fn substitute(&mut self, contender: Contender<'a>) -> Substituted {
        let outer = (self.doubt.take(), self.current.replace(contender));
        let mut text = String::new();
        let valid = self.copy(&mut Parser::new(contender.block.value(contender.declaration)), &mut text).is_ok();
        let value = Substituted { text: valid.then(|| text.into()), doubt: self.doubt.take() };
        (self.doubt, self.current) = outer;
        value
    }

    fn copy(&mut self, input: &mut Parser, out: &mut String) -> Parsed<()> {
        if self.depth >= MAX_DEPTH {
            self.doubt = self.current.as_ref().map(source);
            return invalid();
        }
        self.depth += 1;
        let result = self.copy_tokens(input, out);
        self.depth -= 1;
        result
    }

    fn copy_tokens(&mut self, input: &mut Parser, out: &mut String) -> Parsed<()> {
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace_and_comments() else { return Ok(()) };
            let closing = match token {
                Token::Function(name) if name.eq_ignore_ascii_case("var") || name.eq_ignore_ascii_case("env") => {
                    // The comments keep the value's tokens apart from their neighbours.
                    out.push_str("/**/");
                    input.parse_nested_block(|input| self.reference(input, out))?;
                    out.push_str(valid_if(out.len() <= MAX_BYTES, "/**/")?);
                    continue;
                }
                Token::Function(_) | Token::ParenthesisBlock => Some(')'),
                Token::SquareBracketBlock => Some(']'),
                Token::CurlyBracketBlock => Some('}'),
                _ => None,
            };
            out.push_str(input.slice_from(start));
            if let Some(closing) = closing {
                input.parse_nested_block(|input| self.copy(input, out))?;
                out.push(closing);
            }
        }
    }

    fn reference(&mut self, input: &mut Parser, out: &mut String) -> Parsed<()> {
        let name = input.expect_ident_cloned()?;
        let text = if name.starts_with("--") {
            let value = self.value(&name);
            self.doubt = self.doubt.take().or(value.doubt);
            value.text
        } else {
            (name.starts_with("safe-area-") || name.starts_with("keyboard-inset-")).then(|| "0px".into())
        };
        if text.is_none() && eat_comma(input) {
            return self.copy(input, out);
        }
        crate::grammar::rest(input);
        out.push_str(&required(text)?);
        Ok(())
    }
}

fn source(contender: &Contender) -> Arc<Source> {
    Arc::new(contender.block.source(contender.declaration))
}

/// Whether a length would change if it were computed on another element.
fn has_font_unit(text: &str) -> bool {
    let mut units = text.split(|c: char| c.is_ascii_digit()).skip(1);
    units.any(|after| ["em", "ex", "ch", "lh", "cap", "ic"].iter().any(|unit| after.starts_with(unit)))
}
