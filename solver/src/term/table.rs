//! Exact piecewise-linear functions of one variable, jumps included.

use super::bounds::Bounds;
use super::intervals::{Cut, Interval, Intervals};
use crate::Rational;

/// `slope · x + intercept`, from `start` up to the start of the next piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Where the piece begins.
    pub start: Cut,
    /// The coefficient of the variable.
    pub slope: Rational,
    /// The value at zero.
    pub intercept: Rational,
}

impl Piece {
    /// The value of the piece's line at `x`.
    pub fn at(&self, x: &Rational) -> Rational {
        if self.slope.is_zero() { self.intercept.clone() } else { &self.slope * x + &self.intercept }
    }
}

/// A function over a variable's range. Neighbouring pieces differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pieces: Vec<Piece>,
    end: Cut,
}

impl Table {
    pub(crate) fn line(range: &Interval, slope: Rational, intercept: Rational) -> Table {
        Table { pieces: vec![Piece { start: range.start.clone(), slope, intercept }], end: range.end.clone() }
    }

    /// A table to be filled from left to right, with room for some pieces.
    pub(crate) fn ending_at(end: Cut, room: usize) -> Table {
        Table { pieces: Vec::with_capacity(room), end }
    }

    /// Each piece with the cut at which it ends.
    pub fn pieces(&self) -> impl Iterator<Item = (&Piece, &Cut)> {
        self.pieces.iter().enumerate().map(|(index, piece)| (piece, self.end_of(index)))
    }

    /// The pieces, in order.
    pub fn as_slice(&self) -> &[Piece] {
        &self.pieces
    }

    /// Where the last piece ends.
    pub fn end(&self) -> &Cut {
        &self.end
    }

    fn end_of(&self, index: usize) -> &Cut {
        self.pieces.get(index + 1).map_or(&self.end, |next| &next.start)
    }

    /// The value at `x`.
    pub fn at(&self, x: &Rational) -> Rational {
        self.pieces[self.pieces.partition_point(|piece| piece.start.precedes(x)).saturating_sub(1)].at(x)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, start: &Cut, slope: Rational, intercept: Rational) {
        if self.pieces.last().is_none_or(|last| last.slope != slope || last.intercept != intercept) {
            self.pieces.push(Piece { start: start.clone(), slope, intercept });
        }
    }

    /// Appends `source + offset` between two cuts.
    pub(crate) fn append(&mut self, source: &Table, offset: &Rational, start: &Cut, end: &Cut) {
        let first = source.pieces.partition_point(|piece| piece.start <= *start) - 1;
        for (index, piece) in source.pieces[first..].iter().enumerate() {
            if index > 0 && piece.start >= *end {
                break;
            }
            self.push(if index == 0 { start } else { &piece.start }, piece.slope.clone(), &piece.intercept + offset);
        }
    }

    /// A table made stretch by stretch, from the two cuts and the two pieces of each stretch in which neither changes.
    #[inline]
    fn zip(&self, other: &Table, mut fill: impl FnMut(&mut Table, [&Cut; 2], &Piece, &Piece)) -> Table {
        let mut table = Table::ending_at(self.end.clone(), self.pieces.len() + other.pieces.len() - 1);
        let (mut i, mut j) = (0, 0);
        let mut start = &self.pieces[0].start;
        while i < self.pieces.len() {
            let order = self.end_of(i).cmp(other.end_of(j));
            let end = if order.is_le() { self.end_of(i) } else { other.end_of(j) };
            fill(&mut table, [start, end], &self.pieces[i], &other.pieces[j]);
            start = end;
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
        }
        table
    }

    /// `self + factor · other`.
    pub(crate) fn plus(&self, factor: &Rational, other: &Table) -> Table {
        let add = |a: &Rational, b: &Rational| match factor.small() {
            _ if b.is_zero() => a.clone(),
            Some((1, 1)) => a + b,
            Some((-1, 1)) => a - b,
            _ => a + factor * b,
        };
        self.zip(other, |sum, [start, _], a, b| {
            sum.push(start, add(&a.slope, &b.slope), add(&a.intercept, &b.intercept))
        })
    }

    /// The greater or the lesser of two functions, each with an offset.
    pub(crate) fn extremum([(a, a_offset), (b, b_offset)]: [(&Table, &Rational); 2], greater: bool) -> Table {
        a.zip(b, |table, [start, end], a, b| {
            let (a, b) = ((&a.slope, &a.intercept + a_offset), (&b.slope, &b.intercept + b_offset));
            // Far enough to the right, the steeper line is the greater.
            let (early, late) = if (a > b) == greater { (b, a) } else { (a, b) };
            if early.0 == late.0 {
                return table.push(start, late.0.clone(), late.1);
            }
            let crossing = Cut::before((&early.1 - &late.1) / (late.0 - early.0));
            if *start < crossing {
                table.push(start, early.0.clone(), early.1);
            }
            if crossing < *end {
                table.push(start.max(&crossing), late.0.clone(), late.1);
            }
        })
    }

    /// Where the function is below `limit`, or at most `limit`.
    pub fn below(&self, limit: &Rational, strict: bool) -> Intervals {
        let mut set = Intervals::default();
        for (piece, end) in self.pieces() {
            if piece.slope.is_zero() {
                if if strict { piece.intercept < *limit } else { piece.intercept <= *limit } {
                    set.push(piece.start.clone(), end.clone());
                }
                continue;
            }
            let root = (limit - &piece.intercept) / &piece.slope;
            if piece.slope.is_positive() {
                set.push(piece.start.clone(), Cut::At(root, !strict).min(end.clone()));
            } else {
                set.push(Cut::At(root, strict).max(piece.start.clone()), end.clone());
            }
        }
        set
    }

    /// Whether the function is below `limit` in all of an interval, or in none of it. It may not know at a tie.
    pub(crate) fn is_below(&self, limit: &Rational, within: &Interval) -> Option<bool> {
        let first = self.pieces.partition_point(|piece| piece.start <= within.start).saturating_sub(1);
        let mut answer = None;
        for (piece, index) in self.pieces[first..].iter().zip(first..).take_while(|(piece, _)| piece.start < within.end)
        {
            let ends = [(&piece.start).max(&within.start), self.end_of(index).min(&within.end)];
            for end in &ends[..if piece.slope.is_zero() { 1 } else { 2 }] {
                let is_below = piece.at(end.value()?) < *limit;
                if *answer.get_or_insert(is_below) != is_below {
                    return None;
                }
            }
        }
        answer
    }

    /// The infimum and the supremum, or `None` on a side without one.
    pub fn extremes(&self) -> (Option<Rational>, Option<Rational>) {
        let first = &self.pieces[0];
        let seed = first.at(first.start.value().or(self.end_of(0).value()).unwrap_or(&Rational::ZERO));
        let (mut low, mut high) = (Some(seed.clone()), Some(seed));
        for (piece, end) in self.pieces() {
            for &cut in &[&piece.start, end][..if piece.slope.is_zero() { 1 } else { 2 }] {
                match cut.value() {
                    None if !piece.slope.is_zero() && piece.slope.is_positive() == (*cut == Cut::Top) => high = None,
                    None if !piece.slope.is_zero() => low = None,
                    x => {
                        let value = piece.at(x.unwrap_or(&Rational::ZERO));
                        if low.as_ref().is_some_and(|low| value < *low) {
                            low = Some(value);
                        } else if high.as_ref().is_some_and(|high| value > *high) {
                            high = Some(value);
                        }
                    }
                }
            }
        }
        (low, high)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let (low, high) = self.extremes();
        Bounds {
            low: low.map_or(i64::MIN, |low| Bounds::around(&low).low),
            high: high.map_or(i64::MAX, |high| Bounds::around(&high).high),
        }
    }
}
