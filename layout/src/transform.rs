//! Applies `transform` to a finished fragment (CSS Transforms 1).
//!
//! Translation and scaling are exact. Under a rotation or a skew each rectangle becomes the one around it, as in
//! `getBoundingClientRect()`.

use boxproof_solver::{Rational, Real};
use boxproof_style::{Sides, Transform};

use crate::context::Context;
use crate::fragment::{Alternative, Child, Fragment, Frame, Kind, Offset, Rect, Text};
use crate::lengths::ratio;

/// Each level multiplies the denominators of all the terms inside.
const MOST_NESTED: usize = 8;

/// `x' = a·x + c·y` and `y' = b·x + d·y`, as `[a, b, c, d]`.
struct Matrix([Rational; 4]);

impl Matrix {
    const IDENTITY: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

    fn new(entries: [f32; 4]) -> Matrix {
        // Sines and cosines would otherwise bring large denominators into every term.
        let simple = |entry: f32| Some(ratio(entry)).filter(|exact| exact.small().is_some_and(|(_, den)| den <= 1000));
        Matrix(
            entries.map(|entry| simple(entry).unwrap_or_else(|| Rational::new((entry * 4096.0).round() as i64, 4096))),
        )
    }

    fn apply<'t>(&self, Offset { x, y }: Offset<'t>) -> Offset<'t> {
        let [a, b, c, d] = &self.0;
        Offset { x: x * a + y * c, y: x * b + y * d }
    }

    /// The rectangle around the image of `rect`.
    fn bound<'t>(&self, rect: Rect<'t>) -> Rect<'t> {
        let [a, b, c, d] = &self.0;
        let ends = |factor: &Rational, low: Real<'t>, high: Real<'t>| {
            if factor.is_negative() { (high * factor, low * factor) } else { (low * factor, high * factor) }
        };
        let (ax, cy) = (ends(a, rect.left, rect.right), ends(c, rect.top, rect.bottom));
        let (bx, dy) = (ends(b, rect.left, rect.right), ends(d, rect.top, rect.bottom));
        Rect { left: ax.0 + cy.0, top: bx.0 + dy.0, right: ax.1 + cy.1, bottom: bx.1 + dy.1 }
    }

    /// Whether the left and the right side of a rectangle stay that.
    fn keeps_sides(&self) -> bool {
        let [a, b, c, _] = &self.0;
        !a.is_negative() && b.is_zero() && c.is_zero()
    }

    /// How much longer a vertical line becomes.
    fn vertical_scale(&self) -> Rational {
        Matrix::new([self.0[2].to_f64().hypot(self.0[3].to_f64()) as f32; 4]).0[0].clone()
    }

    fn sides<'t>(&self, sides: &Sides<Real<'t>>) -> Sides<Real<'t>> {
        let (across, down) = (self.0[0].abs(), self.0[3].abs());
        Sides {
            top: sides.top * &down,
            right: sides.right * &across,
            bottom: sides.bottom * &down,
            left: sides.left * &across,
        }
    }
}

impl<'t> Context<'t> {
    /// The fragment with its box's transform applied, and how far that moves its corner.
    pub fn transform(&self, fragment: &'t Fragment<'t>) -> (Offset<'t>, &'t Fragment<'t>) {
        let style = self.style(fragment.source);
        if style.transforms().next().is_none() {
            return (Offset::default(), fragment);
        }
        let point = |x, y| Offset { x: self.resolve(x, fragment.width), y: self.resolve(y, fragment.height) };
        let (mut linear, mut shift) = (Matrix::IDENTITY, Offset::default());
        for step in style.transforms() {
            match step {
                Transform::Translate(x, y) => shift = shift + Matrix::new(linear).apply(point(x, y)),
                Transform::Linear([e, f, g, h]) => {
                    let [a, b, c, d] = linear;
                    linear = [a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h];
                }
            }
        }
        if linear == Matrix::IDENTITY {
            return (shift, fragment);
        }
        let is_turned =
            |id: &crate::tree::BoxId| self.style(*id).transforms().any(|step| matches!(step, Transform::Linear(_)));
        if self.tree.ancestors(fragment.source).filter(is_turned).count() > MOST_NESTED {
            let reason = format!("more than {MOST_NESTED} scaled or turned boxes inside each other are not modelled");
            return (shift, self.alloc(Fragment { doubt: Some(self.doubt(&reason.into())), ..*fragment }));
        }
        let (matrix, origin) = (Matrix::new(linear), point(&style.transform_origin.0, &style.transform_origin.1));
        let corner = matrix.bound(fragment.border_box()).origin();
        (shift + origin - matrix.apply(origin) + corner, self.mapped(fragment, &matrix))
    }

    fn mapped(&self, fragment: &Fragment<'t>, matrix: &Matrix) -> &'t Fragment<'t> {
        let own = matrix.bound(fragment.border_box());
        let inside = |rect| matrix.bound(rect).translated(Offset::default() - own.origin());
        let children = |children: &[Child<'t>]| -> &'t [Child<'t>] {
            let mapped: Vec<_> = children
                .iter()
                .map(|child| Child {
                    offset: inside(child.rect()).origin(),
                    margin: self.sides(matrix.sides(child.margin)),
                    fragment: self.mapped(child.fragment, matrix),
                })
                .collect();
            self.slice(&mapped)
        };
        let kind = match fragment.kind {
            Kind::Text(text) => {
                let scale = matrix.vertical_scale();
                let (font_size, baseline) = (text.font_size * &scale, text.baseline * &scale);
                Kind::Text(self.alloc(Text {
                    font_size,
                    baseline,
                    ink: text.ink.map(inside),
                    hangs: text.hangs.filter(|_| matrix.keeps_sides()),
                    transformed: true,
                    ..text.clone()
                }))
            }
            other => other,
        };
        let content: Vec<_> =
            fragment.content.iter().map(|case| Alternative { children: children(case.children), ..*case }).collect();
        let frame =
            Frame { border: matrix.sides(&fragment.frame.border), padding: matrix.sides(&fragment.frame.padding) };
        self.alloc(Fragment {
            kind,
            width: own.width(),
            height: own.height(),
            frame: self.shared_frame(frame),
            content: self.slice(&content),
            hoisted: children(fragment.hoisted),
            ..*fragment
        })
    }
}
