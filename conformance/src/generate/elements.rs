//! Grows a random tree of elements.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Feature;
use super::page::{Element, Node, Setting};
use super::styles::{self, Choice};

const DEEPEST: u32 = 4;
/// Once a page has this many elements, those that are still open get no more.
const ELEMENTS: u32 = 16;

const WORDS: &str = "a|I|of|the|box|wide|float|margin|window|Layout|baseline|well-known|paragraph,|incomprehensible";

/// Each shorthand with its sides.
const SIDED: [[&str; 5]; 3] = [
    ["margin", "margin-top", "margin-right", "margin-bottom", "margin-left"],
    ["padding", "padding-top", "padding-right", "padding-bottom", "padding-left"],
    ["border", "border-top", "border-right", "border-bottom", "border-left"],
];

pub(super) struct Generator<'f> {
    random: Rng,
    features: &'f [Feature],
    elements: u32,
}

impl<'f> Generator<'f> {
    pub fn new(seed: u64, features: &'f [Feature]) -> Self {
        Generator { random: Rng::with_seed(seed), features, elements: 0 }
    }

    pub fn body(mut self) -> Element {
        let mut body = self.element("body", &[]);
        body.children = self.several(2..=4, |this| Node::Element(this.block(1)));
        body
    }

    fn block(&mut self, depth: u32) -> Element {
        let mut block = if self.maybe(Feature::Tables, 15) && self.has_room(depth) {
            self.table(depth)
        } else if self.maybe(Feature::Flex, 30) && self.has_room(depth) {
            self.container(styles::FLEX, styles::FLEX_ITEM, depth)
        } else if self.maybe(Feature::Grid, 30) && self.has_room(depth) {
            self.container(styles::GRID, styles::GRID_ITEM, depth)
        } else {
            let mut block = self.flow_box("div", depth);
            self.style_if(Feature::Tables, &mut block, styles::TABLE_PART);
            block
        };
        self.place(&mut block);
        block
    }

    /// A box with blocks or lines in it.
    fn flow_box(&mut self, tag: &'static str, depth: u32) -> Element {
        let mut element = self.element(tag, &[styles::EDGES, styles::SIZES]);
        if !matches!(tag, "td" | "caption") {
            self.draw(&mut element.style, styles::BLOCK);
        }
        self.style_if(Feature::Inlines, &mut element, styles::TEXT);
        self.style_if(Feature::Inlines, &mut element, styles::LINE);
        self.style_if(Feature::Direction, &mut element, styles::DIRECTION);
        for _ in 0..self.random.u32(0..=3) {
            if self.maybe(Feature::Inlines, 60) {
                self.inline_content(&mut element.children, depth + 1);
            } else if self.has_room(depth) {
                element.children.push(Node::Element(self.block(depth + 1)));
            }
        }
        element
    }

    fn inline_content(&mut self, siblings: &mut Vec<Node>, depth: u32) {
        let mut element = match self.random.u32(0..if self.has_room(depth) { 12 } else { 5 }) {
            0..5 => return self.words(siblings),
            5..8 => self.span(depth),
            8..10 => {
                let mut inline_block = self.flow_box("span", depth);
                set(&mut inline_block.style, "display", "inline-block");
                inline_block
            }
            10 => self.image(),
            _ => {
                let mut line_break = self.element("br", &[]);
                self.style_if(Feature::Floats, &mut line_break, styles::BREAK);
                return siblings.push(Node::Element(line_break));
            }
        };
        self.draw(&mut element.style, styles::INLINE);
        if self.chance(40) {
            self.place(&mut element);
        }
        siblings.push(Node::Element(element));
    }

    fn words(&mut self, siblings: &mut Vec<Node>) {
        let most = if self.chance(25) { 25 } else { 4 };
        for index in 0..self.random.u32(1..=most) {
            if index > 0 || self.chance(50) {
                siblings.push(Node::Text(if self.chance(6) { self.pick("  |\n|&nbsp;") } else { " " }));
            }
            siblings.push(Node::Text(self.pick(WORDS)));
        }
        if self.chance(50) {
            siblings.push(Node::Text(" "));
        }
    }

    fn span(&mut self, depth: u32) -> Element {
        let mut span = self.element("span", &[styles::EDGES, styles::TEXT]);
        self.style_if(Feature::Direction, &mut span, styles::DIRECTION);
        for _ in 0..self.random.u32(0..=2) {
            if self.chance(8) {
                span.children.push(Node::Element(self.block(depth + 1)));
            } else {
                self.inline_content(&mut span.children, depth + 1);
            }
        }
        span
    }

    fn image(&mut self) -> Element {
        let mut image = self.element("img", &[styles::EDGES, styles::SIZES, &[("display", 15, "block")]]);
        let (width, height) = (self.pick("10|40|120|300"), self.pick("10|30|80"));
        let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'/>");
        image.attributes.push(("src", format!("data:image/svg+xml,{svg}")));
        image
    }

    fn table(&mut self, depth: u32) -> Element {
        let mut table = self.element("table", &[styles::EDGES, styles::SIZES, styles::TABLE]);
        self.style_if(Feature::Direction, &mut table, styles::DIRECTION);
        if self.chance(15) {
            table.children.push(Node::Element(self.flow_box("caption", depth + 1)));
        }
        if self.chance(15) {
            table.children.extend(self.several(1..=3, |this| Node::Element(this.element("col", &[styles::COLUMN]))));
        }
        for _ in 0..if self.chance(20) { 2 } else { 1 } {
            let tag = self.pick("tbody|tbody|tbody|thead|tfoot");
            let mut group = self.element(tag, &[]);
            group.children = self.several(1..=3, |this| Node::Element(this.row(depth)));
            table.children.push(Node::Element(group));
        }
        table
    }

    fn row(&mut self, depth: u32) -> Element {
        let mut row = self.element("tr", &[styles::ROW]);
        row.children = self.several(1..=3, |this| {
            let mut cell = this.flow_box("td", depth + 1);
            this.draw(&mut cell.style, styles::CELL);
            this.draw(&mut cell.attributes, styles::SPANS);
            Node::Element(cell)
        });
        row
    }

    /// A flex or grid container.
    fn container(&mut self, own: &[Choice], of_items: &[Choice], depth: u32) -> Element {
        let mut container = self.element("div", &[own, styles::ALIGNING, styles::EDGES, styles::SIZES]);
        self.style_if(Feature::Direction, &mut container, styles::DIRECTION);
        container.children = self.several(1..=5, |this| {
            if this.maybe(Feature::Inlines, 5) {
                return Node::Text(this.pick(WORDS));
            }
            let mut item = if this.maybe(Feature::Inlines, 10) { this.image() } else { this.block(depth + 1) };
            this.draw(&mut item.style, of_items);
            Node::Element(item)
        });
        container
    }

    /// Perhaps floats or positions a box.
    fn place(&mut self, element: &mut Element) {
        self.style_if(Feature::Floats, element, styles::FLOAT);
        if self.maybe(Feature::Positioned, 15) {
            self.draw(&mut element.style, styles::POSITION);
        }
    }

    fn element(&mut self, tag: &'static str, choices: &[&[Choice]]) -> Element {
        self.elements += 1;
        let mut style = Vec::new();
        choices.iter().for_each(|choices| self.draw(&mut style, choices));
        Element { tag, attributes: Vec::new(), style, children: Vec::new() }
    }

    fn style_if(&mut self, feature: Feature, element: &mut Element, choices: &[Choice]) {
        if self.features.contains(&feature) {
            self.draw(&mut element.style, choices);
        }
    }

    fn draw(&mut self, settings: &mut Vec<Setting>, choices: &[Choice]) {
        for &(name, chance, values) in choices {
            if self.chance(chance) {
                let sided = SIDED.iter().find(|names| name.strip_suffix('*') == Some(names[0]));
                let name = sided.map_or(name, |names| names[self.index(names.len())]);
                set(settings, name, self.pick(values));
            }
        }
    }

    fn several(&mut self, count: RangeInclusive<u32>, mut make: impl FnMut(&mut Self) -> Node) -> Vec<Node> {
        (0..self.random.u32(count)).map(|_| make(self)).collect()
    }

    fn has_room(&self, depth: u32) -> bool {
        depth < DEEPEST && self.elements < ELEMENTS
    }

    fn maybe(&mut self, feature: Feature, chance: u32) -> bool {
        self.features.contains(&feature) && self.chance(chance)
    }

    fn chance(&mut self, in_a_hundred: u32) -> bool {
        self.random.u32(0..100) < in_a_hundred
    }

    fn pick(&mut self, values: &'static str) -> &'static str {
        let values: Vec<_> = values.split('|').collect();
        values[self.index(values.len())]
    }

    /// Drawn as a `u32`, since what a seed gives for a `usize` depends on the machine.
    fn index(&mut self, count: usize) -> usize {
        self.random.u32(0..count as u32) as usize
    }
}

fn set(settings: &mut Vec<Setting>, name: &'static str, value: &str) {
    settings.retain(|(other, _)| *other != name);
    settings.push((name, value.to_owned()));
}
