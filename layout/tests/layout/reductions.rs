//! Layout keeps a few numbers where the specification speaks of sets. These tests work with the sets.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The rectangles of the elements in the body.
fn rects(body: &str) -> Vec<[f64; 4]> {
    crate::snapshot(body).elements[3..].iter().map(|rect| rect.unwrap()).collect()
}

#[derive(Clone, Debug)]
struct Block {
    margins: [i32; 2],
    borders: [i32; 2],
    /// Only a block without children has one.
    height: i32,
    children: Vec<Block>,
}

fn block() -> impl Strategy<Value = Block> {
    let edges = || ([-20..30, -20..30], [0..4, 0..4].map(|width| width.prop_map(|width: i32| (width - 2).max(0))));
    let leaf = (edges(), prop_oneof![Just(0), Just(100)]).prop_map(|((margins, borders), height)| Block {
        margins,
        borders,
        height,
        children: Vec::new(),
    });
    leaf.prop_recursive(3, 12, 3, move |inner| {
        (edges(), prop::collection::vec(inner, 1..4)).prop_map(|((margins, borders), children)| Block {
            margins,
            borders,
            height: 0,
            children,
        })
    })
}

/// What a walk down the page passes.
enum Passed {
    Margin(i32),
    /// A border or content, which margins do not collapse across.
    Solid(i32),
    /// The top border edge of a block, and whether margins collapse through that block.
    Top(bool),
    /// The bottom border edge of a block that has a border there, which holds content of negative height at zero.
    Floor(usize),
}

impl Block {
    fn html(&self) -> String {
        let Block { margins: [top, bottom], borders: [above, below], height, children } = self;
        let height = if *height > 0 { format!("height: {height}px") } else { String::new() };
        let inside: String = children.iter().map(Block::html).collect();
        format!(
            "<div style='margin: {top}px 0 {bottom}px; border: solid; border-width: {above}px 0 {below}px; {height}'>{inside}</div>"
        )
    }

    fn is_hollow(&self) -> bool {
        self.borders == [0, 0] && self.height == 0 && self.children.iter().all(Block::is_hollow)
    }

    fn walk(&self, passed: &mut Vec<Passed>) {
        let solid = |size: i32| (size > 0).then_some(Passed::Solid(size));
        passed.extend([Passed::Margin(self.margins[0]), Passed::Top(self.is_hollow())]);
        let index = passed.iter().filter(|step| matches!(step, Passed::Top(_))).count() - 1;
        passed.extend(solid(self.borders[0]).into_iter().chain(solid(self.height)));
        self.children.iter().for_each(|child| child.walk(passed));
        passed.extend(solid(self.borders[1]));
        passed.extend([Passed::Floor(index), Passed::Margin(self.margins[1])]);
    }
}

/// CSS 2.1, section 8.3.1: each maximal set of adjoining margins becomes its greatest plus its most negative.
/// The top of each block that margins do not collapse through, or `None` if some block's content has a negative height.
fn naive_tops(blocks: &[Block]) -> Option<Vec<Option<i32>>> {
    let mut passed = Vec::new();
    blocks.iter().for_each(|block| block.walk(&mut passed));
    let (mut tops, mut waiting, mut adjoining, mut y) = (Vec::new(), Vec::new(), vec![0], 0);
    for step in passed {
        match step {
            Passed::Margin(margin) => adjoining.push(margin),
            Passed::Top(is_hollow) => {
                waiting.extend((!is_hollow).then_some(tops.len()));
                tops.push(None);
            }
            Passed::Solid(size) => {
                y += adjoining.iter().max().unwrap() + adjoining.iter().min().unwrap();
                waiting.drain(..).for_each(|block| tops[block] = Some(y));
                (y, adjoining) = (y + size, vec![0]);
            }
            Passed::Floor(block) if tops[block].is_some_and(|top| y < top + 2 && y != top + 1) => return None,
            Passed::Floor(_) => {}
        }
    }
    Some(tops)
}

/// An inline box with a line height and a raise, or an image with a height and a raise.
#[derive(Clone, Debug)]
struct Inline {
    size: i32,
    raise: i32,
    children: Option<Vec<Inline>>,
}

fn inline() -> impl Strategy<Value = Inline> {
    let leaf = (0..30, -20..20).prop_map(|(size, raise)| Inline { size: 2 * size, raise, children: None });
    leaf.prop_recursive(3, 10, 3, |inner| {
        (0..30, -20..20, prop::collection::vec(inner, 0..4)).prop_map(|(size, raise, children)| Inline {
            size: 2 * size,
            raise,
            children: Some(children),
        })
    })
}

impl Inline {
    fn html(&self) -> String {
        let Inline { size, raise, children } = self;
        match children {
            Some(children) => {
                let inside: String = children.iter().map(Inline::html).collect();
                format!("<span style='line-height: {size}px; vertical-align: {raise}px'>{inside}</span>")
            }
            None => {
                format!("<canvas width=1 style='width: 1px; height: {size}px; vertical-align: {raise}px'></canvas>")
            }
        }
    }

    /// The top and the bottom of every box, from the baseline of the line. At font size 0, leading is all there is.
    fn extents(&self, baseline: i32, all: &mut Vec<(i32, i32)>) {
        let own = baseline - self.raise;
        all.push(if self.children.is_some() {
            (own - self.size / 2, own + self.size / 2)
        } else {
            (own - self.size, own)
        });
        self.children.iter().flatten().for_each(|child| child.extents(own, all));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn margins_collapse_as_sets_do(blocks in prop::collection::vec(block(), 1..4)) {
        let expected = naive_tops(&blocks);
        prop_assume!(expected.is_some());
        let found = rects(&blocks.iter().map(Block::html).collect::<String>());
        for (top, rect) in expected.unwrap().into_iter().zip(found).filter_map(|(top, rect)| Some((top?, rect))) {
            prop_assert_eq!(rect[1], f64::from(top));
        }
    }

    /// CSS 2.1, section 10.8: from the uppermost box top to the lowermost box bottom.
    #[test]
    fn a_line_spans_all_its_boxes(boxes in prop::collection::vec(inline(), 1..4)) {
        let mut extents = vec![(-5, 5)];
        boxes.iter().for_each(|inline| inline.extents(0, &mut extents));
        let height = extents.iter().map(|extent| extent.1).max().unwrap() - extents.iter().map(|extent| extent.0).min().unwrap();
        let inside: String = boxes.iter().map(Inline::html).collect();
        prop_assert_eq!(rects(&format!("<div style='font-size: 0; line-height: 10px'>x{inside}</div>"))[0][3], f64::from(height));
    }
}
