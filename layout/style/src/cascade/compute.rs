//! One element's winning declarations in, its computed style out.

use super::order::{Contender, Level, Slot};
use super::variables::{Derivation, Resolver, Variables};
use super::{Cascade, Inputs, adjust};
use crate::grammar::Subject;
use crate::properties::{INITIAL, Property, Syntax, Value};
use crate::sheet::{Declaration, Origin, Specified, Wide};
use crate::values::{ContainerType, Direction, Display};
use crate::{ComputedStyle, Element, Longhand, Pseudo, Source, Unsupported};
use cssparser::Parser;
use smallvec::SmallVec;
use std::rc::Rc;
use std::sync::Arc;

/// A style with the rest of what an element hands down to its children.
#[derive(Clone)]
pub struct Computed {
    pub style: Arc<ComputedStyle>,
    pub variables: Arc<Variables>,
    pub root: Arc<ComputedStyle>,
    pub has_items: bool,
    pub containers: [Option<crate::NodeId>; 2],
}

impl Computed {
    pub fn hands_down_the_same(&self, other: &Self) -> bool {
        self.hands_down_the_same_but_variables(other) && Variables::same(&self.variables, &other.variables)
    }

    pub fn hands_down_the_same_but_variables(&self, other: &Self) -> bool {
        let (a, b) = (&self.root, &other.root);
        (self.has_items, self.containers) == (other.has_items, other.containers)
            && (Arc::ptr_eq(a, b)
                || (&a.specified_font_size, &a.line_height, a.font_spec())
                    == (&b.specified_font_size, &b.line_height, b.font_spec()))
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub cascade: &'a Cascade,
    pub inputs: &'a Inputs,
    pub parent: Option<&'a Computed>,
    pub element: Option<&'a Element>,
}

/// A declaration as it turns out on this element.
struct Outcome {
    specified: Specified,
    /// Why the values cannot be trusted.
    doubt: Option<Arc<Source>>,
}

struct Builder<'a> {
    request: Request<'a>,
    parent: &'a ComputedStyle,
    style: ComputedStyle,
    variables: Resolver<'a>,
    /// The shorthands computed since the font was settled, which serve their other longhands too.
    outcomes: Vec<(&'a Declaration, Rc<Outcome>)>,
    used_attributes: bool,
}

impl Request<'_> {
    /// Also says whether the result depends on which element it is, or on its attributes.
    pub fn compute(self) -> (Computed, Derivation, bool) {
        let Self { cascade, inputs, parent, .. } = self;
        let inherited = parent.map_or_else(Arc::default, |parent| parent.variables.clone());
        let parent_style = parent.map_or(&*INITIAL, |parent| &parent.style);
        let mut style = INITIAL.clone();
        style.inherit_from(parent_style);
        let variables = Resolver::new(cascade, &inputs.blocks, &inherited);
        let mut builder = Builder {
            request: self,
            parent: parent_style,
            style,
            variables,
            outcomes: Vec::new(),
            used_attributes: false,
        };
        builder.apply_all();
        let Builder { mut style, variables, used_attributes, .. } = builder;
        let is_item = parent.is_some_and(|parent| parent.has_items);
        adjust::finish(&mut style, inputs, parent.is_none(), is_item);
        let is_container = style.container_type != ContainerType::Normal && inputs.pseudo.is_none();
        let mut containers = parent.map_or([None; 2], |parent| parent.containers);
        if is_container {
            containers = [
                inputs.element,
                if style.container_type == ContainerType::Size { inputs.element } else { containers[1] },
            ];
        }
        let (style, derivation) = (Arc::new(style), variables.finish());
        let computed = Computed {
            variables: derivation.under(&inherited),
            root: parent.map_or(&style, |parent| &parent.root).clone(),
            has_items: if style.display == Display::Contents { is_item } else { style.display.is_flex_or_grid() },
            containers,
            style,
        };
        (computed, derivation, used_attributes || is_container)
    }
}

impl<'a> Builder<'a> {
    fn apply_all(&mut self) {
        let Request { cascade, inputs, .. } = self.request;
        // Logical properties need the direction before they can compete.
        let direction = Slot::of(Longhand::Direction);
        if let Some(winner) = cascade.winner(&inputs.blocks, direction, Direction::Ltr, Level::TOP) {
            self.apply(direction, winner);
        }
        let mut winners = [None::<Contender>; Slot::COUNT];
        let mut doubts: Vec<(Slot, Contender)> = Vec::new();
        for contender in cascade.contenders(&inputs.blocks) {
            let uncertain = contender.block.uncertain.is_some() || inputs.pseudo == Some(Pseudo::DetailsContent);
            for slot in contender.slots(self.style.direction) {
                if winners[slot.0].is_some_and(|best| best.level > contender.level)
                    || !adjust::applies(slot, inputs.pseudo)
                {
                    continue;
                }
                if uncertain {
                    doubts.push((slot, contender));
                } else {
                    doubts.retain(|(other, doubt)| *other != slot || doubt.level > contender.level);
                    winners[slot.0] = Some(contender);
                }
            }
        }
        for (slot, winner) in (0..).map(Slot).zip(&winners).skip(1) {
            if let Some(winner) = winner {
                self.apply(slot, *winner);
            }
            if slot == Slot::of(Longhand::FontSize) {
                let (monospace, style) = (self.style.is_monospace(), &mut self.style);
                style.specified_font_size.adapt_to_family(monospace, self.parent.is_monospace(), cascade.page.quirks);
                if style.specified_font_size != self.parent.specified_font_size {
                    style.font_size = style.specified_font_size.used();
                }
            }
        }
        for (slot, doubt) in doubts {
            self.record(slot, Arc::new(doubt.block.source(doubt.declaration)));
        }
        self.note_origins(&winners);
    }

    fn note_origins(&mut self, winners: &[Option<Contender>]) {
        let by_browser = |winner: &Contender| winner.block.sheet.origin == Origin::UserAgent;
        let value =
            |longhand| winners[Slot::of(longhand).0].filter(by_browser).map_or("", |it| it.block.value(it.declaration));
        let top = value(Longhand::MarginTop).split(' ').next().unwrap_or("");
        self.style.quirky_margins = (top.ends_with("qem"), value(Longhand::MarginBottom).ends_with("qem"));
        let mut decorations = [Longhand::BackgroundColor, Longhand::BackgroundImage]
            .iter()
            .chain(&Longhand::ALL[Longhand::BorderTopWidth as usize..]);
        self.style.author_decorated =
            decorations.any(|&it| winners[Slot::of(it).0].is_some_and(|winner| !by_browser(&winner)));
    }

    fn apply(&mut self, slot: Slot, winner: Contender<'a>) {
        let outcome = match winner.declaration.specified {
            Specified::Wide(_) | Specified::Constant(_) => None,
            _ => Some(self.outcome(slot, winner)),
        };
        let (name, inherited) = slot.describe();
        let inherits = match outcome.as_ref().map_or(&winner.declaration.specified, |outcome| &outcome.specified) {
            Specified::Constant(values) => {
                match values.iter().find(|value| Some(value.longhand()) == slot.longhand()) {
                    Some(value) => self.style.set(value),
                    None => self.copy(slot, &INITIAL),
                }
                false
            }
            &Specified::Wide(keyword @ (Wide::Revert | Wide::RevertLayer)) => {
                let Request { cascade, inputs, .. } = self.request;
                let limit = cascade.reverted(winner.block, keyword);
                if let Some(lower) = cascade.winner(&inputs.blocks, slot, self.style.direction, limit) {
                    return self.apply(slot, lower);
                }
                inherited
            }
            Specified::Wide(Wide::Inherit) => {
                self.copy(slot, self.parent);
                true
            }
            Specified::Wide(Wide::Initial) => {
                self.copy(slot, &INITIAL);
                false
            }
            _ => inherited,
        };
        if !inherits {
            self.style.unsupported.retain(|entry| entry.property != name);
        } else if !inherited {
            self.style
                .unsupported
                .extend(self.parent.unsupported.iter().filter(|entry| entry.property == name).cloned());
        }
        if let Some(doubt) = outcome.and_then(|outcome| outcome.doubt.clone()) {
            self.record(slot, doubt);
        }
    }

    fn copy(&mut self, slot: Slot, from: &ComputedStyle) {
        if let Some(longhand) = slot.longhand() {
            self.style.copy_from(from, longhand);
        }
    }

    fn record(&mut self, slot: Slot, source: Arc<Source>) {
        let (property, inherited) = slot.describe();
        let known = self.style.unsupported.iter().any(|entry| entry.source == source && entry.property == property);
        if !known {
            self.style.unsupported.push(Unsupported { property, inherited, source });
        }
    }

    fn outcome(&mut self, slot: Slot, winner: Contender<'a>) -> Rc<Outcome> {
        if let Some((_, known)) = self.outcomes.iter().find(|(known, _)| std::ptr::eq(*known, winner.declaration)) {
            return known.clone();
        }
        let outcome = Rc::new(self.evaluate(slot, winner));
        if slot.0 > Slot::of(Longhand::LineHeight).0 {
            self.outcomes.push((winner.declaration, outcome.clone()));
        }
        outcome
    }

    fn evaluate(&mut self, slot: Slot, winner: Contender<'a>) -> Outcome {
        let Contender { block, declaration, .. } = winner;
        let own_source = || Some(Arc::new(block.source(declaration)));
        let substituted =
            matches!(declaration.specified, Specified::Substituted).then(|| self.variables.substitute(winner));
        let doubt = substituted.as_ref().and_then(|value| value.doubt.clone());
        let Some(text) = substituted.as_ref().map_or(Some(block.value(declaration)), |value| value.text.as_deref())
        else {
            return Outcome { specified: Specified::Wide(Wide::Unset), doubt };
        };
        if let Property::Modelled { syntax, quirky } = &declaration.property
            && let Some((values, unmodelled)) = self.read(slot, winner, syntax, *quirky && substituted.is_none(), text)
        {
            // A background image that is not modelled stands for itself, as one whose colours are not known.
            let is_background =
                syntax.longhands.contains(&Longhand::BackgroundImage) || slot == Slot::of(Longhand::MaskImage);
            let doubt = if unmodelled && !is_background { own_source() } else { doubt };
            return Outcome { specified: Specified::Constant(values), doubt };
        }
        match Specified::of(&declaration.property, text, &block.sheet) {
            Some(Specified::Unmodelled) => Outcome { specified: Specified::Wide(Wide::Unset), doubt: own_source() },
            Some(wide @ Specified::Wide(_)) => Outcome { specified: wide, doubt },
            _ => Outcome { specified: Specified::Wide(Wide::Unset), doubt },
        }
    }

    /// The values of `text` on this element, and whether any is not modelled.
    fn read(
        &mut self,
        slot: Slot,
        winner: Contender,
        syntax: &Syntax,
        quirky: bool,
        text: &str,
    ) -> Option<(Vec<Value>, bool)> {
        let (Request { cascade, parent, element, .. }, style) = (self.request, &self.style);
        let own_after = |longhand| if slot.0 > Slot::of(longhand).0 { style } else { self.parent };
        let mut cx = winner.block.sheet.context(quirky);
        cx.subject = Some(Subject {
            style,
            parent: self.parent,
            font: own_after(Longhand::FontSize),
            line: own_after(Longhand::LineHeight),
            root: parent.map_or(own_after(Longhand::FontSize), |parent| &parent.root),
            containers: parent.map_or([None; 2], |parent| parent.containers),
            element,
            page: Some(&cascade.page),
        });
        let longhands: SmallVec<[Longhand; 16]> = winner.slots(style.direction).filter_map(Slot::longhand).collect();
        let mut input = Parser::new(text);
        let values =
            (!input.is_exhausted()).then(|| input.parse_entirely(|input| (syntax.parse)(input, &cx, &longhands)));
        self.used_attributes |= cx.used_attributes.get();
        Some((values?.ok()?, cx.unmodelled.get()))
    }
}
