//! A screenshot and a box in; the box's colours out, in a form that anti-aliasing hardly changes.

use std::io::Cursor;

use super::Rect;

/// The levels of each channel in a histogram. A pixel is shared among the nearest, so no colour sits on a bin's edge.
const LEVELS: usize = 5;
/// The χ² distance, from 0 to 1, above which two histograms differ.
const MOST_DISTANCE: f64 = 0.25;
/// How far a channel of two backgrounds may be apart.
const BACKGROUND_TOLERANCE: u8 = 16;
/// The same for what is drawn on them. Thin strokes never reach their full colour, so it is wide.
const INK_TOLERANCE: u8 = 80;
/// A larger box is sampled.
const MOST_SAMPLES: usize = 20_000;
const MOST_BYTES: usize = 1 << 30;

type Colour = [u8; 3];

/// A decoded screenshot.
pub(super) struct Image {
    size: [usize; 2],
    channels: usize,
    bytes: Vec<u8>,
}

/// The colours of one box.
#[derive(PartialEq)]
pub(super) struct Appearance {
    histogram: [f64; LEVELS.pow(3)],
    /// The colour of most of the pixels, if there is one.
    background: Option<Colour>,
    /// The colour that stands out most from the background.
    ink: Colour,
    mean: Colour,
}

impl Image {
    pub fn decode(png: &[u8]) -> Result<Image, String> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
        let length = reader.output_buffer_size().filter(|length| *length <= MOST_BYTES);
        let mut bytes = vec![0; length.ok_or("the image takes more than 1 GiB")?];
        let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
        Ok(Image { size: [frame.width as usize, frame.height as usize], channels: frame.color_type.samples(), bytes })
    }

    fn pixel(&self, x: usize, y: usize) -> Colour {
        let bytes = &self.bytes[(y * self.size[0] + x) * self.channels..];
        if self.channels < 3 { [bytes[0]; 3] } else { [bytes[0], bytes[1], bytes[2]] }
    }

    /// The colours of a box, unless it is cut off by the image. Its outermost pixels depend on rounding, and are left out.
    pub fn appearance(&self, rect: Rect) -> Option<Appearance> {
        let [xs, ys] = [0, 1].map(|axis| (rect.start(axis) + 1.0).ceil() as usize..(rect.end(axis) - 1.0) as usize);
        if xs.is_empty() || ys.is_empty() || xs.end > self.size[0] || ys.end > self.size[1] {
            return None;
        }
        // Whole rows are taken, and few are skipped, so that a short text in a wide box is not missed.
        let rows = ys.clone().step_by((xs.len() * ys.len() / MOST_SAMPLES).clamp(1, 3));
        let mut pixels: Vec<_> = rows.flat_map(|y| xs.clone().map(move |x| self.pixel(x, y))).collect();
        pixels.sort_unstable_by_key(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let share = |run: &[Colour]| (run[0], run.len() as f64 / pixels.len() as f64);
        Some(Appearance::new(&pixels.chunk_by(|a, b| a == b).map(share).collect::<Vec<_>>()))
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
        Appearance { histogram, background, ink: average(shares.iter().map(stressed)).unwrap_or(paper), mean }
    }

    /// What each looks like, if a person would see them differ.
    pub fn contrast(&self, other: &Appearance) -> Option<[String; 2]> {
        let describe = |what: &str, colours: [Colour; 2]| {
            Some(colours.map(|[red, green, blue]| format!("{what} #{red:02x}{green:02x}{blue:02x}")))
        };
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
