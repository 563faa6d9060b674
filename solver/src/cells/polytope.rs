//! Convex regions of the parameters, some of whose faces are open, kept as their vertices.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::{Cut, Interval, Rational};

/// The most parameters.
pub const DIMENSIONS: usize = 3;

/// A coefficient for each parameter, then a constant, all times one positive number.
pub type Affine = [i64; DIMENSIONS + 1];

/// A float sum further from zero than this share of its summands' sizes has the sign of the exact sum.
const ROUNDING: f64 = 1e-12;

/// A constraint of a region. They are numbered as they are added: the box's sides first, then the splits.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Face {
    number: u32,
    open: bool,
}

type Faces = SmallVec<[Face; 4]>;

#[derive(Clone)]
struct Vertex {
    exact: [Rational; DIMENSIONS],
    rough: [f64; DIMENSIONS],
    /// Every constraint that is tight here.
    faces: Faces,
}

impl Vertex {
    fn new(exact: [Rational; DIMENSIONS], faces: Faces) -> Self {
        Self { rough: exact.each_ref().map(rough), exact, faces }
    }

    fn value(&self, function: &Affine) -> Rational {
        let products = self.exact.iter().zip(function).filter(|(_, factor)| **factor != 0);
        products.fold(function[DIMENSIONS].into(), |sum: Rational, (x, &factor)| sum + x * Rational::from(factor))
    }

    #[inline]
    fn sign(&self, function: &Affine, factors: &[f64; DIMENSIONS + 1]) -> Ordering {
        let (mut sum, mut size) = (factors[DIMENSIONS], factors[DIMENSIONS].abs());
        for product in self.rough.iter().zip(factors).map(|(x, factor)| x * factor) {
            (sum, size) = (sum + product, size + product.abs());
        }
        if sum.abs() > size * ROUNDING { sum.total_cmp(&0.0) } else { self.value(function).signum() }
    }

    fn shared_faces(&self, other: &[Face]) -> Faces {
        self.faces.iter().copied().filter(|face| other.contains(face)).collect()
    }
}

/// Word-sized fractions cannot underflow or overflow in a product. Others give NaN, which forces exact arithmetic.
fn rough(value: &Rational) -> f64 {
    if value.small().is_some() { value.to_f64() } else { f64::NAN }
}

/// A bounded region that is not empty.
#[derive(Clone)]
pub struct Polytope {
    vertices: Vec<Vertex>,
    constraints: u32,
    /// The centre and radius on each axis of a box around it, with room for rounding.
    enclosure: [(f64, f64); DIMENSIONS],
}

impl Polytope {
    fn of(vertices: Vec<Vertex>, constraints: u32) -> Self {
        let enclosure = std::array::from_fn(|axis| {
            let coordinates = vertices.iter().map(|vertex| vertex.rough[axis]);
            let (low, high) =
                (coordinates.clone().fold(f64::MAX, f64::min), coordinates.clone().fold(f64::MIN, f64::max));
            // The sum is NaN if any coordinate is.
            ((low + high) / 2.0, (high - low) / 2.0 + coordinates.map(f64::abs).sum::<f64>() * ROUNDING)
        });
        Self { vertices, constraints, enclosure }
    }

    /// The box with these sides, unless one is empty or unbounded.
    pub fn new(ranges: &[Interval]) -> Option<Self> {
        let mut corners = vec![(<[Rational; DIMENSIONS]>::default(), Faces::new())];
        for (axis, range) in ranges.iter().enumerate() {
            let (Cut::At(low, low_open), Cut::At(high, high_closed), false) =
                (&range.start, &range.end, range.is_empty())
            else {
                return None;
            };
            let number = 2 * axis as u32;
            let sides =
                [(low, Face { number, open: *low_open }), (high, Face { number: number + 1, open: !high_closed })];
            let extend = |(corner, end): (&([Rational; DIMENSIONS], Faces), &Rational)| {
                let (mut point, mut faces) = corner.clone();
                point[axis] = end.clone();
                faces.extend(sides.iter().filter(|side| side.0 == end).map(|side| side.1));
                (point, faces)
            };
            corners = corners.iter().flat_map(|corner| [(corner, low), (corner, high)]).map(extend).collect();
            corners.dedup();
        }
        let vertices = corners.into_iter().map(|(point, faces)| Vertex::new(point, faces)).collect();
        Some(Self::of(vertices, 2 * ranges.len() as u32))
    }

    fn signs(&self, function: &Affine) -> SmallVec<[Ordering; 16]> {
        let factors = function.map(|factor| factor as f64);
        self.vertices.iter().map(|vertex| vertex.sign(function, &factors)).collect()
    }

    /// Whether `function ≤ 0` holds everywhere or nowhere, if either.
    pub fn decides(&self, function: &Affine) -> Option<bool> {
        if function[..DIMENSIONS] == [0; DIMENSIONS] {
            return Some(function[DIMENSIONS] <= 0);
        }
        let (mut middle, mut spread) = (function[DIMENSIONS] as f64, (function[DIMENSIONS] as f64).abs() * ROUNDING);
        for (&factor, (centre, radius)) in function.iter().zip(self.enclosure) {
            (middle, spread) = (middle + factor as f64 * centre, spread + (factor as f64).abs() * radius);
        }
        if middle.abs() > spread {
            return Some(middle < 0.0);
        }
        let signs = self.signs(function);
        if !signs.contains(&Ordering::Greater) {
            return Some(true);
        }
        if signs.contains(&Ordering::Less) {
            return None;
        }
        // The zeros form a face of the closure, which is outside the region if an open constraint is tight on all of it.
        let mut zeros = self.vertices.iter().zip(signs).filter(|(_, sign)| sign.is_eq()).map(|(vertex, _)| vertex);
        let Some(first) = zeros.next() else { return Some(false) };
        let common = zeros.fold(first.faces.clone(), |common, vertex| vertex.shared_faces(&common));
        common.iter().any(|face| face.open).then_some(false)
    }

    /// The parts where an undecided `function ≤ 0` holds and where it fails.
    pub fn split(&self, function: &Affine) -> [Self; 2] {
        let signs = self.signs(function);
        let with =
            |wanted| self.vertices.iter().zip(&signs).filter(move |(_, sign)| **sign == wanted).map(|pair| pair.0);
        let mut cut: Vec<Vertex> = with(Ordering::Equal).cloned().collect();
        for (inside, outside) in with(Ordering::Less).flat_map(|a| with(Ordering::Greater).map(move |b| (a, b))) {
            // Two vertices span an edge if no third lies on all the faces that they share.
            let faces = inside.shared_faces(&outside.faces);
            if self.vertices.iter().filter(|vertex| faces.iter().all(|face| vertex.faces.contains(face))).count() == 2 {
                let start = inside.value(function);
                let share = &start / (&start - outside.value(function));
                let along = |axis: usize| &inside.exact[axis] + &share * (&outside.exact[axis] - &inside.exact[axis]);
                cut.push(Vertex::new(std::array::from_fn(along), faces));
            }
        }
        [Ordering::Less, Ordering::Greater].map(|side| {
            let mut vertices = cut.clone();
            let face = Face { number: self.constraints, open: side.is_gt() };
            vertices.iter_mut().for_each(|vertex| vertex.faces.push(face));
            vertices.extend(with(side).cloned());
            Self::of(vertices, self.constraints + 1)
        })
    }

    /// The numbers of the constraints that touch the region. They imply the others.
    pub fn touching(&self) -> Vec<u32> {
        let mut numbers: Vec<_> =
            self.vertices.iter().flat_map(|vertex| &vertex.faces).map(|face| face.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// The mean of the vertices, which lies on no open face.
    pub fn inner_point(&self) -> [Rational; DIMENSIONS] {
        let count = Rational::from(self.vertices.len() as i64);
        std::array::from_fn(|axis| {
            self.vertices.iter().fold(Rational::ZERO, |sum, vertex| sum + &vertex.exact[axis]) / &count
        })
    }
}
