//! What is painted where: the paint order, the backgrounds that text lies on, and its contrast with them.

mod backdrop;
mod contrast;
mod images;
mod layers;
mod order;
mod shade;

pub use self::contrast::{ContrastRange, Contrasts};
pub use backdrop::{Backdrops, Stack};
pub use images::Images;
pub use order::{PaintOrder, has_style_of_its_own};
