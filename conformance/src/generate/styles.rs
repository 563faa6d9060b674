//! The declarations that each kind of generated box may get.

/// A property, its chance in a hundred, and its values between bars. A `*` in the name stands for a side or for all.
pub(super) type Choice = (&'static str, u32, &'static str);

const MARGINS: &str = "0|3px|10px|17px|30px|1em|-4px|-12px|-25px|5%|-2%|auto";
const WIDTHS: &str = "0|20px|50px|90px|150px|240px|400px|6em|10%|25%|50%|75%|100%|30vw|calc(50% - 10px)";
const HEIGHTS: &str = "0|5px|20px|35px|60px|120px|2em|50%|100%";
const INSETS: &str = "0|7px|40px|-10px|10%|50%";
const ALIGNMENTS: &str = "start|end|center|stretch|baseline|flex-start|flex-end";
const DISTRIBUTIONS: &str = "start|end|center|stretch|flex-end|space-between|space-around|space-evenly";
const TRACKS: &str = "100px|1fr 1fr|1fr 2fr 50px|auto auto|auto 1fr|25% auto 40px|min-content max-content|\
    minmax(50px, 1fr) minmax(0, 120px)|repeat(3, 1fr)|fit-content(120px) 1fr|minmax(auto, 80px) auto";
const LINES: &str = "1|2|3|-2|span 2|1 / 3|2 / span 2|1 / -1";

pub(super) const EDGES: &[Choice] = &[
    ("margin*", 35, MARGINS),
    ("margin*", 20, MARGINS),
    ("padding*", 20, "1px|4px|10px|25px|0.5em|3%"),
    ("border*", 20, "1px solid|2px solid|5px solid|12px solid"),
];

pub(super) const SIZES: &[Choice] = &[
    ("width", 30, WIDTHS),
    ("width", 3, "min-content|max-content|fit-content"),
    ("height", 25, HEIGHTS),
    ("min-width", 6, WIDTHS),
    ("max-width", 8, WIDTHS),
    ("min-height", 6, HEIGHTS),
    ("max-height", 6, HEIGHTS),
    ("box-sizing", 10, "border-box"),
];

pub(super) const BLOCK: &[Choice] = &[("overflow", 10, "hidden|hidden|auto|clip"), ("display", 4, "flow-root")];

pub(super) const FLOAT: &[Choice] = &[("float", 25, "left|right"), ("clear", 12, "left|right|both")];

pub(super) const BREAK: &[Choice] = &[("clear", 30, "left|right|both")];

pub(super) const POSITION: &[Choice] = &[
    ("position", 100, "relative|relative|absolute|absolute|absolute|fixed"),
    ("top", 35, INSETS),
    ("right", 30, INSETS),
    ("bottom", 30, INSETS),
    ("left", 35, INSETS),
];

pub(super) const TEXT: &[Choice] = &[
    ("font-size", 12, "10px|13px|20px|31px|1.5em|80%"),
    ("font-family", 6, "serif|sans-serif|monospace"),
    ("font-weight", 3, "bold"),
    ("line-height", 12, "0|1|1.5|10px|25px|40px|normal"),
    ("white-space", 8, "nowrap|pre|pre-wrap|pre-line|normal"),
    ("letter-spacing", 2, "1px|3px"),
    ("word-spacing", 2, "5px|-1px"),
    ("overflow-wrap", 2, "break-word|anywhere"),
];

pub(super) const LINE: &[Choice] =
    &[("text-align", 12, "left|right|center|justify|end"), ("text-indent", 5, "20px|-10px|10%")];

pub(super) const INLINE: &[Choice] =
    &[("vertical-align", 35, "top|bottom|middle|sub|super|text-top|text-bottom|6px|-9px|50%")];

pub(super) const DIRECTION: &[Choice] =
    &[("direction", 8, "rtl|rtl|ltr"), ("unicode-bidi", 3, "embed|isolate|bidi-override")];

pub(super) const TABLE: &[Choice] = &[
    ("border-collapse", 25, "collapse"),
    ("border-spacing", 25, "0|5px|10px 3px"),
    ("table-layout", 20, "fixed"),
    ("caption-side", 10, "bottom"),
    ("display", 8, "inline-table"),
];

pub(super) const ROW: &[Choice] = &[("height", 15, HEIGHTS), ("border*", 8, "1px solid|4px solid")];

pub(super) const COLUMN: &[Choice] = &[("width", 70, "20px|90px|150px|10%|50%")];

pub(super) const CELL: &[Choice] = &[("vertical-align", 30, "top|bottom|baseline|baseline")];

pub(super) const SPANS: &[Choice] = &[("colspan", 15, "2|3"), ("rowspan", 12, "2|3")];

pub(super) const TABLE_PART: &[Choice] =
    &[("display", 6, "table|table-cell|table-cell|table-row|table-row-group|table-caption")];

pub(super) const ALIGNING: &[Choice] = &[
    ("justify-content", 25, DISTRIBUTIONS),
    ("align-content", 15, DISTRIBUTIONS),
    ("align-items", 30, ALIGNMENTS),
    ("gap", 30, "4px|10px 20px|5%"),
];

pub(super) const FLEX: &[Choice] = &[
    ("display", 100, "flex|flex|flex|inline-flex"),
    ("flex-direction", 40, "column|column|row-reverse|column-reverse"),
    ("flex-wrap", 40, "wrap|wrap|wrap-reverse"),
];

pub(super) const FLEX_ITEM: &[Choice] = &[
    ("flex", 35, "1|2|auto|none|1 1 100px|0 1 50%|1 0 30%|0.5"),
    ("flex-grow", 10, "1|3"),
    ("flex-shrink", 10, "0|2"),
    ("flex-basis", 12, "0|80px|300px|40%|content"),
    ("align-self", 15, ALIGNMENTS),
    ("order", 8, "-1|1"),
];

pub(super) const GRID: &[Choice] = &[
    ("display", 100, "grid|grid|grid|inline-grid"),
    ("grid-template-columns", 75, TRACKS),
    ("grid-template-columns", 15, "repeat(auto-fill, 90px)|repeat(auto-fit, minmax(120px, 1fr))"),
    ("grid-template-rows", 30, TRACKS),
    ("grid-auto-flow", 20, "column|dense|column dense"),
    ("grid-auto-rows", 15, "30px|1fr|minmax(20px, auto)"),
    ("grid-auto-columns", 10, "60px|1fr"),
    ("justify-items", 20, "start|end|center|stretch"),
];

pub(super) const GRID_ITEM: &[Choice] = &[
    ("grid-column", 30, LINES),
    ("grid-row", 20, LINES),
    ("justify-self", 15, "start|end|center|stretch"),
    ("align-self", 15, ALIGNMENTS),
    ("order", 5, "-1|1"),
];
