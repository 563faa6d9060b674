//! Shows that rectangles of one variable never overlap, whatever their order, by sweeping through their tables.
//!
//! Between two cuts of the tables every edge is linear, so a pair that is apart at both ends, on the same side, is
//! apart throughout.

use boxproof_solver::term::Piece;
use boxproof_solver::{Cut, Rational, Real, Scope, Terms};
use rustc_hash::FxHashSet;

/// Values are rounded down to this many parts of a pixel.
const GRAIN: i64 = 1024;

/// More than rounding a place and a size can hide, and far less than [`SLACK`](super::tiling::SLACK).
const ERROR: i64 = 4;

/// How many times as many rectangles each sweep takes as the one before it.
const GROWTH: usize = 8;

/// One term as the sweep passes through it.
struct Track<'a> {
    pieces: &'a [Piece],
    offset: &'a Rational,
    /// Its values at both ends of the present stretch, if they are known.
    values: Option<[i64; 2]>,
}

impl Track<'_> {
    fn advance(&mut self, start: &Cut, ends: [&Rational; 2]) -> Option<[i64; 2]> {
        while self.pieces.get(1).is_some_and(|next| next.start <= *start) {
            (self.pieces, self.values) = (&self.pieces[1..], None);
        }
        let piece = &self.pieces[0];
        let at =
            |x| ((piece.at(x) + self.offset) * Rational::from(GRAIN)).floor().to_i64().filter(|it| it.abs() < 1 << 60);
        if !piece.slope.is_zero() {
            return Some([at(ends[0])?, at(ends[1])?]);
        } else if self.values.is_none() {
            self.values = Some([at(ends[0])?; 2]);
        }
        self.values
    }
}

/// The start and the end of a rectangle along one axis, at both ends of a stretch.
#[derive(Clone, Copy)]
struct Reach([[i64; 2]; 2]);

impl Reach {
    fn new(start: [i64; 2], size: [i64; 2]) -> Reach {
        Reach([start, [start[0] + size[0], start[1] + size[1]]])
    }

    fn least(self) -> i64 {
        self.0[0][0].min(self.0[0][1])
    }

    fn most(self) -> i64 {
        self.0[1][0].max(self.0[1][1])
    }

    fn is_apart_from(self, other: Reach) -> bool {
        let precedes = |a: Reach, b: Reach| (0..2).all(|end| a.0[1][end] <= b.0[0][end] + ERROR);
        precedes(self, other) || precedes(other, self)
    }
}

/// Whether no two rectangles, each an x, a y, a width and a height, ever overlap by more than a rounding error.
pub fn are_disjoint<'t>(graph: &'t Terms, rects: &[[Real<'t>; 4]]) -> bool {
    let top = rects.first().map_or(Real::ZERO, |&[_, y, ..]| y);
    let rects: Vec<_> = rects.iter().map(|&[x, y, width, height]| [x, y - top, width, height]).collect();
    // Tables grow down the page, and an overlap among the first few boxes is found with short ones.
    let counts = std::iter::successors(Some(rects.len()), |&count| (count > 2 * GROWTH).then_some(count / GROWTH));
    counts.collect::<Vec<_>>().into_iter().rev().all(|count| sweep(graph, &rects[..count]).is_some())
}

fn sweep<'t>(graph: &'t Terms, rects: &[[Real<'t>; 4]]) -> Option<()> {
    let terms = || rects.iter().flatten();
    let Scope::One(var) = terms().fold(Scope::None, |all, term| all.join(term.scope())) else { return None };

    let tables: Vec<_> =
        terms().map(|&term| Some((graph.table(term, var)?, term.term().offset()))).collect::<Option<_>>()?;
    let starts = tables.iter().flat_map(|(table, _)| table.pieces().map(|(piece, _)| &piece.start));
    let mut cuts: Vec<&Cut> = starts.chain([tables[0].0.end()]).collect::<FxHashSet<_>>().into_iter().collect();
    cuts.sort_unstable();
    let mut tracks: Vec<_> =
        tables.iter().map(|(table, offset)| Track { pieces: table.as_slice(), offset, values: None }).collect();
    let mut placed = Vec::with_capacity(rects.len());
    for stretch in cuts.windows(2) {
        let ends = [stretch[0].value()?, stretch[1].value()?];
        placed.clear();
        for sides in tracks.as_chunks_mut::<4>().0 {
            let [x, y, width, height] = sides.each_mut().map(|track| track.advance(stretch[0], ends));
            placed.push((Reach::new(x?, width?), Reach::new(y?, height?)));
        }
        placed.sort_by_key(|(_, down)| down.least());
        for (index, &(across, down)) in placed.iter().enumerate() {
            let mut level = placed[index + 1..].iter().take_while(|(_, other)| other.least() + ERROR < down.most());
            level.all(|&(x, y)| across.is_apart_from(x) || down.is_apart_from(y)).then_some(())?;
        }
    }
    Some(())
}
