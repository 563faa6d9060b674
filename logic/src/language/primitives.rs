//! The names that the language itself defines, each with the sorts that it takes and the formula that it gives.

use std::ops::RangeInclusive;

use boxproof_solver::Rational;

use super::elaborate::Value;
use super::error::{Checked, Span, fault};
use super::formula::{
    Edge, Kinds, Mark, Measure, Node, Outlook, Paint, Place, Quantity, Relation, SelectorId, Side, Test, Tie, gamma,
};

/// A colour, as the formulas of its parts.
#[derive(Clone)]
pub struct Colour {
    transparent: Node<Test>,
    pub channels: [Node<Quantity>; 3],
}

/// The arguments of one call.
pub struct Arguments {
    pub values: Vec<(Value, Span)>,
    pub span: Span,
}

macro_rules! take {
    ($($method:ident: $variant:ident($kind:ty) $sort:literal,)*) => {$(
        pub fn $method(&self, index: usize) -> Checked<$kind> {
            match &self.values[index] {
                (Value::$variant(value), _) => Ok(Clone::clone(value)),
                (other, span) => fault(span, format!("expected {}, but this is {}", $sort, other.sort())),
            }
        }
    )*};
}

impl Arguments {
    take! {
        test: Test(Node<Test>) "a condition",
        quantity: Quantity(Node<Quantity>) "a number",
        place: Place(Node<Place>) "a box",
        colour: Colour(Box<Colour>) "a colour",
        selector: Selector(SelectorId) "a selector",
        edge: Edge(Edge) "an edge",
        kinds: Kinds(Kinds) "a type of box",
    }

    pub fn expect_count(&self, name: &str, count: RangeInclusive<usize>) -> Checked<()> {
        let wanted = match (*count.start(), *count.end()) {
            _ if count.contains(&self.values.len()) => return Ok(()),
            (1, 1) => "1 argument".to_owned(),
            (least, MANY) => format!("{least} or more arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        fault(&self.span, format!("`{name}` takes {wanted}, not {}", self.values.len()))
    }

    fn tests(&self) -> Checked<Vec<Node<Test>>> {
        (0..self.values.len()).map(|index| self.test(index)).collect()
    }

    /// A relation between each argument and the next.
    fn chain(&self, link: impl Fn(usize, usize) -> Checked<Node<Test>>) -> Checked<Value> {
        let mut links = (1..self.values.len()).map(|index| link(index - 1, index)).collect::<Checked<Vec<_>>>()?;
        Ok(Value::Test(if links.len() == 1 { links.remove(0) } else { Node::all(links) }))
    }

    fn less(&self, a: usize, b: usize) -> Checked<Node<Test>> {
        Ok(Test::Less(self.quantity(a)?, self.quantity(b)?).into())
    }

    fn equal(&self, a: usize, b: usize) -> Checked<Node<Test>> {
        Ok(match (&self.values[a].0, &self.values[b].0) {
            (Value::KindOf(of), Value::KindOf(other)) => {
                let both = |kinds| Node::all([of, other].map(|place| Test::Is(place.clone(), kinds).into()));
                Node::any([Kinds::WINDOW, Kinds::BLOCK, Kinds::LINE, Kinds::INLINE, Kinds::TEXT].map(both))
            }
            (Value::KindOf(of), _) => Test::Is(of.clone(), self.kinds(b)?).into(),
            (_, Value::KindOf(_)) => self.equal(b, a)?,
            (Value::Place(place), _) => Test::Same(place.clone(), self.place(b)?).into(),
            (Value::Test(test), _) => test.clone().choose(self.test(b)?, !self.test(b)?),
            (Value::Colour(colour), _) => {
                let other = self.colour(b)?;
                let channels = colour.channels.iter().zip(&other.channels).map(|(a, b)| equal_numbers(a, b));
                let alike = Node::all(std::iter::once(!other.transparent.clone()).chain(channels));
                colour.transparent.clone().choose(other.transparent, alike)
            }
            _ => equal_numbers(&self.quantity(a)?, &self.quantity(b)?),
        })
    }

    fn choice(&self) -> Checked<Value> {
        let test = self.test(0)?;
        let number = |a: &Node<Quantity>, b: &Node<Quantity>| Quantity::If(test.clone(), a.clone(), b.clone()).into();
        Ok(match &self.values[1].0 {
            Value::Test(then) => Value::Test(test.choose(then.clone(), self.test(2)?)),
            Value::Place(then) => Value::Place(Place::If(test, then.clone(), self.place(2)?).into()),
            Value::Colour(then) => {
                let otherwise = self.colour(2)?;
                let channels = [0, 1, 2].map(|index| number(&then.channels[index], &otherwise.channels[index]));
                colour(test.choose(then.transparent.clone(), otherwise.transparent), channels)
            }
            _ => Value::Quantity(number(&self.quantity(1)?, &self.quantity(2)?)),
        })
    }

    /// Combines the numbers from left to right.
    fn arithmetic(
        &self,
        combine: fn(Node<Quantity>, Node<Quantity>) -> Result<Quantity, &'static str>,
    ) -> Checked<Value> {
        const MOST_OPERANDS: usize = 100;
        if self.values.len() > MOST_OPERANDS {
            return fault(&self.span, format!("this has more than {MOST_OPERANDS} operands"));
        }
        let step = |so_far, index| {
            let next = combine(so_far, self.quantity(index)?).and_then(folded);
            next.map(Node::from).or_else(|message| fault(&self.span, message))
        };
        (1..self.values.len()).try_fold(self.quantity(0)?, step).map(Value::Quantity)
    }

    fn difference(&self) -> Checked<Value> {
        if self.values.len() > 1 {
            return self.arithmetic(|a, b| Ok(Quantity::Difference(a, b)));
        }
        number(folded(Quantity::Scaled((-1).into(), self.quantity(0)?)).or_else(|message| fault(&self.span, message))?)
    }

    fn side(&self, side: Side) -> Checked<Quantity> {
        Ok(Quantity::Side(self.place(0)?, side, if self.values.len() > 1 { self.edge(1)? } else { Edge::Border }))
    }

    fn extent(&self, measure: fn(Edge) -> Measure, start: Side, end: Side) -> Checked<Value> {
        match self.side(start)? {
            Quantity::Side(of, _, edge) if edge != Edge::Clipped => number(Quantity::Measure(of, measure(edge))),
            start => number(Quantity::Difference(self.side(end)?.into(), start.into())),
        }
    }

    fn relative(&self, relation: Relation) -> Checked<Value> {
        Ok(Value::Place(Place::Relative(self.place(0)?, relation).into()))
    }

    fn marked(&self, mark: Mark) -> Checked<Value> {
        condition(Test::Marked(self.place(0)?, mark))
    }

    fn tied(&self, tie: Tie) -> Checked<Value> {
        condition(Test::Tied(self.place(0)?, self.place(1)?, tie))
    }

    fn paint(&self, paint: Paint) -> Checked<Value> {
        let of = self.place(0)?;
        let channels =
            [0, 1, 2].map(|channel| Quantity::Channel { of: of.clone(), paint, channel, gamma: false }.into());
        Ok(colour(!Node::from(Test::Marked(of, Mark::Coloured(paint))), channels))
    }

    fn gamma(&self) -> Checked<Value> {
        let Colour { transparent, channels } = *self.colour(0)?;
        let [Some(red), Some(green), Some(blue)] = channels.each_ref().map(corrected) else {
            return fault(&self.span, "this is not linear: `gamma` takes the colour of a box, or a constant colour");
        };
        Ok(colour(transparent, [red, green, blue]))
    }
}

fn condition(test: Test) -> Checked<Value> {
    Ok(Value::Test(test.into()))
}

fn number(quantity: Quantity) -> Checked<Value> {
    Ok(Value::Quantity(quantity.into()))
}

fn colour(transparent: Node<Test>, channels: [Node<Quantity>; 3]) -> Value {
    Value::Colour(Box::new(Colour { transparent, channels }))
}

fn constant_colour(transparent: bool, channels: [u8; 3]) -> Value {
    let channels = channels.map(|byte| Quantity::Constant(Rational::new(byte.into(), 255)).into());
    colour(Test::Constant(transparent).into(), channels)
}

/// The value of `color(name)`.
pub fn named_colour(name: &str, span: &Span) -> Checked<Value> {
    let Ok(found) = color::parse_color(name) else { return fault(span, format!("`{name}` is not a CSS colour")) };
    let color::Rgba8 { r, g, b, a } = found.to_alpha_color::<color::Srgb>().to_rgba8();
    Ok(constant_colour(a == 0, [r, g, b]))
}

fn corrected(channel: &Node<Quantity>) -> Option<Node<Quantity>> {
    let corrected = match &**channel {
        Quantity::Constant(value) => Quantity::Constant(gamma(value.to_f64())),
        Quantity::If(test, a, b) => Quantity::If(test.clone(), corrected(a)?, corrected(b)?),
        &Quantity::Channel { ref of, paint, channel, gamma: false } => {
            Quantity::Channel { of: of.clone(), paint, channel, gamma: true }
        }
        _ => return None,
    };
    Some(corrected.into())
}

fn equal_numbers(a: &Node<Quantity>, b: &Node<Quantity>) -> Node<Test> {
    !Node::any([(a, b), (b, a)].map(|(a, b)| Test::Less(a.clone(), b.clone()).into()))
}

fn product(a: Node<Quantity>, b: Node<Quantity>) -> Result<Quantity, &'static str> {
    match (a.constant(), b.constant()) {
        (Some(factor), _) => Ok(Quantity::Scaled(factor.clone(), b)),
        (_, Some(factor)) => Ok(Quantity::Scaled(factor.clone(), a)),
        _ => Err("this is not linear: one side of a product must be a constant"),
    }
}

fn quotient(a: Node<Quantity>, b: Node<Quantity>) -> Result<Quantity, &'static str> {
    match b.constant() {
        Some(divisor) if divisor.is_zero() => Err("this divides by zero"),
        Some(divisor) => Ok(Quantity::Scaled(divisor.recip(), a)),
        None => Err("this is not linear: a divisor must be a constant"),
    }
}

/// Arithmetic on constants is done at once, so that the result can be a factor.
fn folded(quantity: Quantity) -> Result<Quantity, &'static str> {
    let both = |a: &Node<Quantity>, b: &Node<Quantity>| a.constant().cloned().zip(b.constant().cloned());
    let value = match &quantity {
        Quantity::Sum(a, b) => both(a, b).map(|(a, b)| a + b),
        Quantity::Difference(a, b) => both(a, b).map(|(a, b)| a - b),
        Quantity::Max(a, b) => both(a, b).map(|(a, b)| a.max(b)),
        Quantity::Min(a, b) => both(a, b).map(|(a, b)| a.min(b)),
        Quantity::Scaled(factor, a) => a.constant().map(|a| a * factor),
        _ => None,
    };
    match value {
        Some(value) if value.small().is_none() => Err("this constant has too many digits"),
        value => Ok(value.map_or(quantity, Quantity::Constant)),
    }
}

const MANY: usize = usize::MAX;

/// A name, how many arguments it takes, and what it gives.
pub struct Primitive(&'static str, RangeInclusive<usize>, fn(&Arguments) -> Checked<Value>);

impl Primitive {
    pub fn apply(&self, arguments: &Arguments) -> Checked<Value> {
        arguments.expect_count(self.0, self.1.clone())?;
        self.2(arguments)
    }
}

pub fn find(name: &str) -> Option<&'static Primitive> {
    PRIMITIVES.iter().find(|primitive| primitive.0 == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    PRIMITIVES.iter().map(|primitive| primitive.0).chain(["ancestor", "color"])
}

const PRIMITIVES: &[Primitive] = &[
    Primitive("true", 0..=0, |_| condition(Test::Constant(true))),
    Primitive("false", 0..=0, |_| condition(Test::Constant(false))),
    Primitive("not", 1..=1, |it| Ok(Value::Test(!it.test(0)?))),
    Primitive("and", 0..=MANY, |it| Ok(Value::Test(Node::all(it.tests()?)))),
    Primitive("or", 0..=MANY, |it| Ok(Value::Test(Node::any(it.tests()?)))),
    Primitive("=>", 1..=MANY, |it| {
        let mut premises = it.tests()?;
        let denial = premises.pop().map(|conclusion| !conclusion);
        Ok(Value::Test(!Node::all(premises.into_iter().chain(denial))))
    }),
    Primitive("if", 3..=3, Arguments::choice),
    Primitive("=", 2..=MANY, |it| it.chain(|a, b| it.equal(a, b))),
    Primitive("!=", 2..=2, |it| it.chain(|a, b| Ok(!it.equal(a, b)?))),
    Primitive("<", 2..=MANY, |it| it.chain(|a, b| it.less(a, b))),
    Primitive(">", 2..=MANY, |it| it.chain(|a, b| it.less(b, a))),
    Primitive("<=", 2..=MANY, |it| it.chain(|a, b| Ok(!it.less(b, a)?))),
    Primitive(">=", 2..=MANY, |it| it.chain(|a, b| Ok(!it.less(a, b)?))),
    Primitive("+", 1..=MANY, |it| it.arithmetic(|a, b| Ok(Quantity::Sum(a, b)))),
    Primitive("-", 1..=MANY, Arguments::difference),
    Primitive("*", 1..=MANY, |it| it.arithmetic(product)),
    Primitive("/", 2..=MANY, |it| it.arithmetic(quotient)),
    Primitive("max", 1..=MANY, |it| it.arithmetic(|a, b| Ok(Quantity::Max(a, b)))),
    Primitive("min", 1..=MANY, |it| it.arithmetic(|a, b| Ok(Quantity::Min(a, b)))),
    // Boxes.
    Primitive("root", 0..=0, |_| Ok(Value::Place(Place::Root.into()))),
    Primitive("?", 0..=0, |_| Ok(Value::Place(Place::Root.into()))),
    Primitive("null", 0..=0, |_| Ok(Value::Place(Place::Null.into()))),
    Primitive("parent", 1..=1, |it| it.relative(Relation::Parent)),
    Primitive("parent-block", 1..=1, |it| it.relative(Relation::ParentBlock)),
    Primitive("first-child", 1..=1, |it| it.relative(Relation::FirstChild)),
    Primitive("last-child", 1..=1, |it| it.relative(Relation::LastChild)),
    Primitive("next", 1..=1, |it| it.relative(Relation::Next)),
    Primitive("prev", 1..=1, |it| it.relative(Relation::Previous)),
    // Types of box.
    Primitive("type", 1..=1, |it| Ok(Value::KindOf(it.place(0)?))),
    Primitive("is", 2..=2, |it| condition(Test::Is(it.place(0)?, it.kinds(1)?))),
    Primitive("window", 0..=0, |_| Ok(Value::Kinds(Kinds::WINDOW))),
    Primitive("block", 0..=0, |_| Ok(Value::Kinds(Kinds::BLOCK))),
    Primitive("line", 0..=0, |_| Ok(Value::Kinds(Kinds::LINE))),
    Primitive("inline", 0..=0, |_| Ok(Value::Kinds(Kinds::INLINE))),
    Primitive("text", 0..=0, |_| Ok(Value::Kinds(Kinds::TEXT))),
    Primitive("whitespace", 1..=1, |it| condition(Test::Is(it.place(0)?, Kinds::BLANK))),
    Primitive("has-contents", 1..=1, |it| condition(Test::Is(it.place(0)?, Kinds::WORDS))),
    // What holds of a box in every window.
    Primitive("in", 2..=2, |it| it.marked(Mark::Matches(it.selector(1)?))),
    Primitive("inside", 2..=2, |it| it.marked(Mark::Inside(it.selector(1)?))),
    Primitive("has-words", 1..=1, |it| it.marked(Mark::Worded)),
    Primitive("has-element", 1..=1, |it| it.marked(Mark::Styled)),
    Primitive("shown", 1..=1, |it| it.marked(Mark::Shown)),
    Primitive("fixed", 1..=1, |it| it.marked(Mark::Fixed)),
    Primitive("contained", 1..=1, |it| it.marked(Mark::Contained)),
    Primitive("displaced", 1..=1, |it| it.marked(Mark::Displaced)),
    Primitive("right-to-left", 1..=1, |it| it.marked(Mark::RightToLeft)),
    Primitive("scrolls-sideways", 1..=1, |it| it.marked(Mark::ScrollsSideways)),
    Primitive("hides-scrollbar", 1..=1, |it| it.marked(Mark::HidesScrollbar)),
    Primitive("opaque", 1..=1, |it| it.marked(Mark::Opaque)),
    Primitive("truncated", 1..=1, |it| it.marked(Mark::Truncated)),
    Primitive("native", 1..=1, |it| it.marked(Mark::Native)),
    Primitive("above", 2..=2, |it| it.tied(Tie::Above)),
    Primitive("siblings", 2..=2, |it| it.tied(Tie::Sibling)),
    Primitive("contains", 2..=2, |it| it.tied(Tie::Contains)),
    Primitive("follows", 2..=2, |it| it.tied(Tie::Follows)),
    // Geometry.
    Primitive("span", 0..=0, |_| number(Quantity::Span)),
    Primitive("overlap", 2..=2, |it| number(Quantity::Overlap(it.place(0)?, it.place(1)?))),
    Primitive("cropped", 1..=1, |it| number(Quantity::Cropped(it.place(0)?))),
    Primitive("top", 1..=2, |it| number(it.side(Side::Top)?)),
    Primitive("right", 1..=2, |it| number(it.side(Side::Right)?)),
    Primitive("bottom", 1..=2, |it| number(it.side(Side::Bottom)?)),
    Primitive("left", 1..=2, |it| number(it.side(Side::Left)?)),
    Primitive("width", 1..=2, |it| it.extent(Measure::Width, Side::Left, Side::Right)),
    Primitive("height", 1..=2, |it| it.extent(Measure::Height, Side::Top, Side::Bottom)),
    Primitive("margin", 0..=0, |_| Ok(Value::Edge(Edge::Margin))),
    Primitive("border", 0..=0, |_| Ok(Value::Edge(Edge::Border))),
    Primitive("padding", 0..=0, |_| Ok(Value::Edge(Edge::Padding))),
    Primitive("content", 0..=0, |_| Ok(Value::Edge(Edge::Content))),
    Primitive("ink", 0..=0, |_| Ok(Value::Edge(Edge::Ink))),
    Primitive("clipped", 0..=0, |_| Ok(Value::Edge(Edge::Clipped))),
    Primitive("font-size", 1..=1, |it| number(Quantity::Measure(it.place(0)?, Measure::FontSize))),
    Primitive("characters", 1..=1, |it| number(Quantity::Measure(it.place(0)?, Measure::Characters))),
    Primitive("exposed", 1..=1, |it| condition(Test::Exposed(it.place(0)?))),
    Primitive("collides", 2..=2, |it| condition(Test::Collide(it.place(0)?, it.place(1)?))),
    // Colours.
    Primitive("fg", 1..=1, |it| it.paint(Paint::Foreground)),
    Primitive("bg", 1..=1, |it| it.paint(Paint::Background)),
    Primitive("transparent", 0..=0, |_| Ok(constant_colour(true, [0; 3]))),
    Primitive("rgb", 3..=3, |it| {
        Ok(colour(Test::Constant(false).into(), [it.quantity(0)?, it.quantity(1)?, it.quantity(2)?]))
    }),
    Primitive("gamma", 1..=1, Arguments::gamma),
    Primitive("r", 1..=1, |it| Ok(Value::Quantity(it.colour(0)?.channels[0].clone()))),
    Primitive("g", 1..=1, |it| Ok(Value::Quantity(it.colour(0)?.channels[1].clone()))),
    Primitive("b", 1..=1, |it| Ok(Value::Quantity(it.colour(0)?.channels[2].clone()))),
    Primitive("best-contrast", 1..=1, |it| number(Quantity::Contrast(it.place(0)?, Outlook::Best))),
    Primitive("worst-contrast", 1..=1, |it| number(Quantity::Contrast(it.place(0)?, Outlook::Worst))),
    Primitive("bold", 1..=1, |it| it.marked(Mark::Bold)),
];
