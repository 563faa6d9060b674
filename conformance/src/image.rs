//! Screenshots: PNG in, pixels out, and back.

use std::io::Cursor;

const MOST_BYTES: usize = 1 << 30;
const TOO_LARGE: &str = "the image takes more than 1 GiB";

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

/// A decoded screenshot.
pub(crate) struct Image {
    pub size: [usize; 2],
    channels: usize,
    bytes: Vec<u8>,
}

impl Image {
    pub fn decode(png: &[u8]) -> Result<Image, String> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
        let length = reader.output_buffer_size().filter(|length| *length <= MOST_BYTES);
        let mut bytes = vec![0; length.ok_or(TOO_LARGE)?];
        let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
        Ok(Image { size: [frame.width as usize, frame.height as usize], channels: frame.color_type.samples(), bytes })
    }

    pub fn pixel(&self, x: usize, y: usize) -> Colour {
        let bytes = &self.bytes[(y * self.size[0] + x) * self.channels..];
        if self.channels < 3 { [bytes[0]; 3] } else { [bytes[0], bytes[1], bytes[2]] }
    }

    /// A white image.
    pub fn blank(size: [usize; 2]) -> Result<Image, String> {
        let length = Some(size[0].saturating_mul(size[1]).saturating_mul(3)).filter(|length| *length <= MOST_BYTES);
        Ok(Image { size, channels: 3, bytes: vec![u8::MAX; length.ok_or(TOO_LARGE)?] })
    }

    /// Copies `tile`, which has `density` pixels for each of ours along an axis, into a [blank](Image::blank) image.
    pub fn paste(&mut self, tile: &Image, corner: [usize; 2], density: f64) {
        let [width, height] = [0, 1].map(|axis| {
            ((tile.size[axis] as f64 / density) as usize).min(self.size[axis].saturating_sub(corner[axis]))
        });
        let source = |place: usize| (place as f64 * density) as usize;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let start = ((corner[1] + y) * self.size[0] + corner[0] + x) * 3;
            self.bytes[start..start + 3].copy_from_slice(&tile.pixel(source(x), source(y)));
        }
    }

    /// Up to `count` rows from `first`, and at least one, with the row that they really begin at.
    pub fn rows(&self, first: usize, count: usize) -> (usize, Image) {
        let first = first.min(self.size[1] - 1);
        let size = [self.size[0], count.clamp(1, self.size[1] - first)];
        let bytes = (first..first + size[1]).flat_map(|y| (0..size[0]).flat_map(move |x| self.pixel(x, y))).collect();
        (first, Image { size, channels: 3, bytes })
    }

    /// The PNG of an image that was made here, and not decoded.
    pub fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&self.bytes)?;
        Ok(png)
    }
}
