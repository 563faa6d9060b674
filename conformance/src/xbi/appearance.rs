//! A screenshot and a box in; the box's colours out, in a form that anti-aliasing hardly changes.

use super::Rect;
use crate::image::{Colour, Image};

/// The levels of each channel in a histogram. A pixel is shared among the nearest, so no colour sits on a bin's edge.
const LEVELS: usize = 5;
/// The χ² distance, from 0 to 1, above which two histograms differ.
const MOST_DISTANCE: f64 = 0.25;
/// How far a channel of two backgrounds may be apart.
const BACKGROUND_TOLERANCE: u8 = 16;
/// The same for what is drawn on them. Thin strokes never reach their full colour, so it is wide.
const INK_TOLERANCE: u8 = 80;
/// Text has another size if its lines are this many times as tall, and its ink grows with the square of that.
const LETTERING_RATIO: f64 = 1.2;
/// A larger box is sampled.
const MOST_SAMPLES: usize = 20_000;

/// The colours of one box.
#[derive(PartialEq)]
pub(super) struct Appearance {
    histogram: [f64; LEVELS.pow(3)],
    /// The colour of most of the pixels, if there is one.
    background: Option<Colour>,
    /// The colour that stands out most from the background.
    ink: Colour,
    mean: Colour,
    /// The height of the tallest run of rows with something drawn in them: for text, that of its letters.
    stripe: usize,
    /// How far all the pixels together are from the background.
    mass: f64,
}

/// How two boxes look otherwise.
pub(super) enum Contrast {
    /// What has the colours, and both of those.
    Colours(&'static str, [Colour; 2]),
    /// The heights of letters.
    Lettering([usize; 2]),
}

impl Contrast {
    /// What differs.
    pub fn subject(&self) -> &'static str {
        match self {
            Contrast::Colours(subject, _) => subject,
            Contrast::Lettering(_) => "letters",
        }
    }

    pub fn descriptions(&self) -> [String; 2] {
        match self {
            Contrast::Colours(subject, colours) => {
                colours.map(|[red, green, blue]| format!("{subject} #{red:02x}{green:02x}{blue:02x}"))
            }
            Contrast::Lettering(heights) => heights.map(|height| format!("letters {height} px tall")),
        }
    }

    /// Whether both may have one cause. Anti-aliasing changes a foreground a little from word to word.
    pub fn is_like(&self, other: &Contrast) -> bool {
        match (self, other) {
            (Contrast::Colours(subject, ours), Contrast::Colours(other_subject, theirs)) => {
                subject == other_subject && (0..2).all(|side| apart(ours[side], theirs[side]) <= BACKGROUND_TOLERANCE)
            }
            (Contrast::Lettering(ours), Contrast::Lettering(theirs)) => (ours[0] < ours[1]) == (theirs[0] < theirs[1]),
            _ => false,
        }
    }
}

impl Image {
    /// The colours of a box, unless it is cut off by the image. Its outermost pixels depend on rounding, and are left out.
    pub(super) fn appearance(&self, rect: Rect) -> Option<Appearance> {
        let [xs, ys] = [0, 1].map(|axis| (rect.start(axis) + 1.0).ceil() as usize..(rect.end(axis) - 1.0) as usize);
        if xs.is_empty() || ys.is_empty() || xs.end > self.size[0] || ys.end > self.size[1] {
            return None;
        }
        // Whole rows are taken, and few are skipped, so that a short text in a wide box is not missed.
        let step = (xs.len() * ys.len() / MOST_SAMPLES).clamp(1, 3);
        let row = |y| xs.clone().map(move |x| self.pixel(x, y));
        let mut pixels: Vec<_> = ys.clone().step_by(step).flat_map(row).collect();
        pixels.sort_unstable_by_key(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let share = |run: &[Colour]| (run[0], run.len() as f64 / pixels.len() as f64);
        let mut appearance = Appearance::new(&pixels.chunk_by(|a, b| a == b).map(share).collect::<Vec<_>>());
        if let Some(paper) = appearance.background {
            let is_inked = |y| row(y).any(|pixel| apart(pixel, paper) > INK_TOLERANCE);
            let inked: Vec<_> = ys.map(is_inked).collect();
            let mut stripes = inked.split(|is_inked| !is_inked);
            // The first and the last may be cut off, or belong to a neighbour.
            let _ = (stripes.next(), stripes.next_back());
            appearance.stripe = stripes.map(<[_]>::len).max().unwrap_or(0);
            appearance.mass = pixels.iter().map(|&pixel| f64::from(apart(pixel, paper))).sum::<f64>() * step as f64;
        }
        Some(appearance)
    }
}

impl Appearance {
    fn new(shares: &[(Colour, f64)]) -> Appearance {
        let mut histogram = [0.0; LEVELS.pow(3)];
        for &(colour, share) in shares {
            let places = colour.map(|channel| f64::from(channel) / 256.0 * (LEVELS - 1) as f64);
            for corner in 0..8 {
                let (mut bin, mut weight) = (0, share);
                for (channel, place) in places.iter().enumerate() {
                    let upper = corner >> channel & 1;
                    bin = bin * LEVELS + *place as usize + upper;
                    weight *= if upper == 1 { place.fract() } else { 1.0 - place.fract() };
                }
                histogram[bin] += weight;
            }
        }
        let mean = average(shares.iter().copied()).unwrap_or_default();
        let background = shares.iter().find(|(_, share)| *share > 0.5).map(|(colour, _)| *colour);
        let paper = background.unwrap_or(mean);
        let stressed = |&(colour, share): &(Colour, f64)| (colour, share * f64::from(apart(colour, paper)).powi(4));
        Appearance {
            histogram,
            background,
            ink: average(shares.iter().map(stressed)).unwrap_or(paper),
            mean,
            stripe: 0,
            mass: 0.0,
        }
    }

    /// How two boxes with the same text differ in its size, if a person would see that. Wrapping changes neither measure.
    pub fn lettering_contrast(&self, other: &Appearance) -> Option<Contrast> {
        let exceeds = |a: &Appearance, b: &Appearance| {
            let is_taller = b.stripe > 0 && (a.stripe as f64 - 1.0) > b.stripe as f64 * LETTERING_RATIO;
            is_taller && a.mass > b.mass * LETTERING_RATIO.powi(2)
        };
        (exceeds(self, other) || exceeds(other, self)).then_some(Contrast::Lettering([self.stripe, other.stripe]))
    }

    /// How their colours differ, if a person would see that.
    pub fn contrast(&self, other: &Appearance) -> Option<Contrast> {
        let describe = |subject, colours| Some(Contrast::Colours(subject, colours));
        match self.background.zip(other.background) {
            Some((a, b)) if apart(a, b) > BACKGROUND_TOLERANCE => describe("the background", [a, b]),
            Some(_) if apart(self.ink, other.ink) > INK_TOLERANCE => {
                describe("a foreground near", [self.ink, other.ink])
            }
            _ if self.distance(other) > MOST_DISTANCE => describe("colours around", [self.mean, other.mean]),
            _ => None,
        }
    }

    fn distance(&self, other: &Appearance) -> f64 {
        let bins = self.histogram.iter().zip(&other.histogram).filter(|&(a, b)| a + b > 0.0);
        bins.map(|(a, b)| (a - b).powi(2) / (a + b)).sum::<f64>() / 2.0
    }
}

fn apart(a: Colour, b: Colour) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

fn average(weighted: impl Iterator<Item = (Colour, f64)>) -> Option<Colour> {
    let (mut sums, mut total) = ([0.0; 3], 0.0);
    for (colour, weight) in weighted {
        sums = [0, 1, 2].map(|channel| sums[channel] + f64::from(colour[channel]) * weight);
        total += weight;
    }
    (total > 0.0).then(|| sums.map(|sum| (sum / total).round() as u8))
}
