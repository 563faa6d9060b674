//! Checks the sorts of an expression and expands its names and definitions, which gives a formula.

use std::sync::LazyLock;

use boxproof_layout::style::Selector;
use rustc_hash::FxHashMap;

use super::error::{Checked, Fault, Span, fault, nearest};
use super::formula::{Edge, Facts, Kinds, Node, Place, Quantity, Relation, SelectorId, Selectors, Slot, Test};
use super::primitives::{self, Arguments, Colour};
use super::syntax::{Definition, Expr, Form, MOST_DEPTH};

/// How many boxes a rule may quantify over.
pub const MOST_VARIABLES: usize = 4;
/// How many quantified boxes and nested `ancestor` candidates there may be together.
pub const MOST_SLOTS: usize = 8;
/// How large a rule may be once its definitions are expanded.
const MOST_STEPS: u32 = 100_000;

static PRELUDE: LazyLock<Vec<Definition>> =
    LazyLock::new(|| super::infix::file(include_str!("prelude.vl")).expect("the prelude parses").definitions);

/// What an expression stands for.
#[derive(Clone)]
pub enum Value {
    Test(Node<Test>),
    Quantity(Node<Quantity>),
    Place(Node<Place>),
    Colour(Box<Colour>),
    Selector(SelectorId),
    Edge(Edge),
    Kinds(Kinds),
    /// `b.type`.
    KindOf(Node<Place>),
}

impl Value {
    /// The sort, as an error message names it.
    pub fn sort(&self) -> &'static str {
        match self {
            Value::Test(_) => "a condition",
            Value::Quantity(_) => "a number",
            Value::Place(_) => "a box",
            Value::Colour(_) => "a colour",
            Value::Selector(_) => "a selector",
            Value::Edge(_) => "an edge",
            Value::Kinds(_) | Value::KindOf(_) => "a type of box",
        }
    }

    fn facts(&self) -> Facts {
        match self {
            Value::Test(node) => node.facts,
            Value::Quantity(node) => node.facts,
            Value::Place(node) | Value::KindOf(node) => node.facts,
            Value::Colour(colour) => colour.channels[0].facts,
            _ => Facts::default(),
        }
    }
}

/// The names in scope, innermost last.
pub type Scope<'a> = Vec<(&'a str, Value)>;

pub struct Elaborator<'a> {
    /// The file's definitions that the current expression can see: a definition sees only earlier ones.
    definitions: &'a [Definition],
    prelude: &'a [Definition],
    selectors: &'a mut Selectors,
    /// The selectors that were met outside the prelude.
    pub written: Vec<SelectorId>,
    /// Whether `span` was met.
    pub reads_span: bool,
    /// Whether a contrast was.
    pub reads_contrast: bool,
    /// The boxes that definitions gave, by the definition, its arguments and the slots taken. Equal calls share a formula,
    /// which is then evaluated once.
    places: FxHashMap<(*const Definition, Vec<usize>, usize), (Arguments, Value)>,
    /// How many slots are taken.
    slots: usize,
    steps: u32,
    depth: usize,
}

impl<'a> Elaborator<'a> {
    pub fn new(definitions: &'a [Definition], selectors: &'a mut Selectors, variables: usize) -> Self {
        Elaborator {
            definitions,
            prelude: &PRELUDE,
            selectors,
            written: Vec::new(),
            reads_span: false,
            reads_contrast: false,
            places: FxHashMap::default(),
            slots: variables,
            steps: 0,
            depth: 0,
        }
    }

    /// The values of expressions, ready to be taken by sort.
    pub fn arguments(&mut self, expressions: &'a [Expr], span: &Span, scope: &mut Scope<'a>) -> Checked<Arguments> {
        let values = expressions.iter().map(|it| Ok((self.value(it, scope)?, it.span.clone())));
        Ok(Arguments { values: values.collect::<Checked<_>>()?, span: span.clone() })
    }

    /// One expression, ready to be taken by sort.
    pub fn single(&mut self, expression: &'a Expr, scope: &mut Scope<'a>) -> Checked<Arguments> {
        self.arguments(std::slice::from_ref(expression), &expression.span, scope)
    }

    pub fn value(&mut self, expression: &'a Expr, scope: &mut Scope<'a>) -> Checked<Value> {
        let span = &expression.span;
        let too_large = || fault(span, "this is too large once its names are expanded");
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        if self.steps > MOST_STEPS || self.depth > 2 * MOST_DEPTH {
            return too_large();
        }
        let value = match &expression.form {
            Form::Invalid(message) => return fault(span, message),
            Form::Number(number) => Value::Quantity(Quantity::Constant(number.clone()).into()),
            Form::Selector(text) => {
                let selector = self.selector(text, span)?;
                if self.prelude.len() == PRELUDE.len() && !self.written.contains(&selector) {
                    self.written.push(selector);
                }
                Value::Selector(selector)
            }
            Form::Name(name) => match scope.iter().rfind(|(bound, _)| bound == name) {
                Some((_, value)) => value.clone(),
                None => self.call(name, &[], span, scope)?,
            },
            Form::Call(name, arguments) => self.call(name, arguments, span, scope)?,
            Form::Let(bindings, body) => {
                let values = bindings.iter().map(|(name, value)| Ok((name.as_str(), self.value(value, scope)?)));
                let values = values.collect::<Checked<_>>()?;
                self.with(values, body, scope)?
            }
        };
        self.reads_span |= matches!(&value, Value::Quantity(it) if matches!(**it, Quantity::Span));
        self.reads_contrast |= matches!(&value, Value::Quantity(it) if matches!(**it, Quantity::Contrast(..)));
        self.depth -= 1;
        let facts = value.facts();
        if facts.cost > MOST_STEPS || facts.depth as usize > 4 * MOST_DEPTH { too_large() } else { Ok(value) }
    }

    fn with(&mut self, bindings: Scope<'a>, body: &'a Expr, scope: &mut Scope<'a>) -> Checked<Value> {
        let outer = scope.len();
        scope.extend(bindings);
        let value = self.value(body, scope);
        scope.truncate(outer);
        value
    }

    fn selector(&mut self, text: &str, span: &Span) -> Checked<SelectorId> {
        if let Some(known) = self.selectors.iter().position(|(known, _)| known == text) {
            return Ok(SelectorId(known));
        }
        let selector = Selector::parse(text).or_else(|error| fault(span, error.to_string()))?;
        self.selectors.push((text.to_owned(), selector));
        Ok(SelectorId(self.selectors.len() - 1))
    }

    fn call(&mut self, name: &str, arguments: &'a [Expr], span: &Span, scope: &mut Scope<'a>) -> Checked<Value> {
        let (definitions, prelude) = (self.definitions, self.prelude);
        let find = |all: &[Definition]| all.iter().rposition(|definition| definition.name == name);
        if let Some(index) = find(definitions) {
            let arguments = self.arguments(arguments, span, scope)?;
            return self.expand(&definitions[index], arguments, (&definitions[..index], prelude));
        }
        if let Some(index) = find(prelude) {
            let arguments = self.arguments(arguments, span, scope)?;
            // The prelude is right, so the mistake is in the call.
            let at_call = |fault: Fault| Fault { span: span.clone(), ..fault };
            return self.expand(&prelude[index], arguments, (&[], &prelude[..index])).map_err(at_call);
        }
        match (name, arguments) {
            ("ancestor", [start, test]) => self.ancestor(start, test, scope),
            ("ancestor", _) => fault(span, "`ancestor` takes a box and a condition on `?`"),
            ("color", [Expr { form: Form::Name(name), span, .. }]) => primitives::named_colour(name, span),
            ("color", _) => fault(span, "`color` takes the name of a CSS colour"),
            _ => match primitives::find(name) {
                Some(primitive) => primitive.apply(&self.arguments(arguments, span, scope)?),
                None => {
                    let defined = definitions.iter().chain(prelude).map(|definition| definition.name.as_str());
                    let known = scope
                        .iter()
                        .map(|(name, _)| *name)
                        .chain(defined)
                        .chain(primitives::names().map(|it| -> &str { it }));
                    fault(span, format!("`{name}` is not defined{}", nearest(name, known)))
                }
            },
        }
    }

    fn expand(
        &mut self,
        definition: &'a Definition,
        arguments: Arguments,
        visible: (&'a [Definition], &'a [Definition]),
    ) -> Checked<Value> {
        let count = definition.parameters.len();
        arguments.expect_count(&definition.name, count..=count)?;
        let places = (0..count).map(|index| arguments.place(index).ok().map(|place| place.address()));
        let key = places.collect::<Option<Vec<_>>>().map(|places| (std::ptr::from_ref(definition), places, self.slots));
        if let Some((_, known)) = key.as_ref().and_then(|key| self.places.get(key)) {
            return Ok(known.clone());
        }
        let names = definition.parameters.iter().map(String::as_str);
        let mut scope = names.zip(arguments.values.iter().map(|(value, _)| value.clone())).collect();
        let outer = (self.definitions, self.prelude);
        (self.definitions, self.prelude) = visible;
        let value = self.value(&definition.body, &mut scope);
        (self.definitions, self.prelude) = outer;
        if let (Some(key), Ok(place @ Value::Place(_))) = (key, &value) {
            // The arguments are kept, so that their addresses stay their own.
            self.places.insert(key, (arguments, place.clone()));
        }
        value
    }

    fn ancestor(&mut self, start: &'a Expr, test: &'a Expr, scope: &mut Scope<'a>) -> Checked<Value> {
        let (start, slot, span) = (self.single(start, scope)?.place(0)?, Slot(self.slots), test.span.clone());
        if slot.0 == MOST_SLOTS {
            return fault(&span, "too many `ancestor` conditions are nested here");
        }
        self.slots += 1;
        let value = self.with(vec![("?", Value::Place(Place::Bound(slot).into()))], test, scope)?;
        self.slots -= 1;
        let test = Arguments { values: vec![(value, span.clone())], span }.test(0)?;
        let place = match &*test {
            Test::Is(of, Kinds::LINE) if matches!(**of, Place::Bound(bound) if bound == slot) => {
                Place::Relative(start, Relation::Line)
            }
            _ => Place::Ancestor(start, slot, test),
        };
        Ok(Value::Place(place.into()))
    }
}
