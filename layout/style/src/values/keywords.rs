//! Values that are a single keyword.

/// A value that CSS spells as one word.
pub trait Keyword: Copy + 'static {
    /// Every spelling with its value.
    const ALL: &[(&str, Self)];
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $($word:literal)|+),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }

        impl Keyword for $name {
            const ALL: &[(&str, Self)] = &[$($(($word, Self::$variant)),+),+];
        }
    )+};
}

keywords! {
    /// `display`, after blockification.
    Display {
        None = "none", Contents = "contents", Block = "block", FlowRoot = "flow-root", ListItem = "list-item",
        Inline = "inline", InlineBlock = "inline-block",
        Flex = "flex" | "-webkit-flex", InlineFlex = "inline-flex" | "-webkit-inline-flex",
        Grid = "grid", InlineGrid = "inline-grid", WebkitBox = "-webkit-box", WebkitInlineBox = "-webkit-inline-box",
        Table = "table", InlineTable = "inline-table", TableRowGroup = "table-row-group",
        TableHeaderGroup = "table-header-group", TableFooterGroup = "table-footer-group", TableRow = "table-row",
        TableColumnGroup = "table-column-group", TableColumn = "table-column", TableCell = "table-cell",
        TableCaption = "table-caption",
    }
    /// `position`.
    Position { Static = "static", Relative = "relative", Absolute = "absolute", Fixed = "fixed", Sticky = "sticky" }
    /// `float`, as a physical side.
    Float { None = "none", Left = "left", Right = "right" }
    /// `clear`, as a physical side.
    Clear { None = "none", Left = "left", Right = "right", Both = "both" }
    /// `box-sizing`.
    BoxSizing { ContentBox = "content-box", BorderBox = "border-box" }
    /// `overflow-x` and `overflow-y`.
    Overflow { Visible = "visible", Hidden = "hidden", Clip = "clip", Scroll = "scroll", Auto = "auto" | "overlay" }
    /// `visibility`.
    Visibility { Visible = "visible", Hidden = "hidden", Collapse = "collapse" }
    /// `border-style`, from the weakest to the strongest in a collapsed table, `hidden` last.
    #[derive(PartialOrd, Ord)]
    BorderStyle {
        None = "none", Inset = "inset", Groove = "groove", Outset = "outset", Ridge = "ridge", Dotted = "dotted",
        Dashed = "dashed", Solid = "solid", Double = "double", Hidden = "hidden",
    }
    /// `direction`.
    Direction { Ltr = "ltr", Rtl = "rtl" }
    /// `unicode-bidi`.
    UnicodeBidi {
        Normal = "normal", Embed = "embed", BidiOverride = "bidi-override", Isolate = "isolate" | "-webkit-isolate",
        IsolateOverride = "isolate-override" | "-webkit-isolate-override",
        Plaintext = "plaintext" | "-webkit-plaintext",
    }
    /// `text-align`. The `Webkit` values, which `<center>` and `align` give, also align child blocks.
    TextAlign {
        Start = "start" | "-webkit-auto", End = "end", Left = "left", Right = "right", Center = "center",
        Justify = "justify", WebkitLeft = "-webkit-left", WebkitRight = "-webkit-right",
        WebkitCenter = "-webkit-center",
    }
    /// `text-align-last`.
    TextAlignLast {
        Auto = "auto", Start = "start", End = "end", Left = "left", Right = "right", Center = "center",
        Justify = "justify",
    }
    /// `text-transform`.
    TextTransform { None = "none", Capitalize = "capitalize", Uppercase = "uppercase", Lowercase = "lowercase" }
    /// `white-space-collapse`.
    WhiteSpaceCollapse {
        Collapse = "collapse", Preserve = "preserve", PreserveBreaks = "preserve-breaks", BreakSpaces = "break-spaces",
    }
    /// `text-wrap-mode`.
    TextWrapMode { Wrap = "wrap", Nowrap = "nowrap" }
    /// `text-wrap-style`.
    TextWrapStyle { Auto = "auto" | "stable", Balance = "balance", Pretty = "pretty" }
    /// `overflow-wrap`.
    OverflowWrap { Normal = "normal", BreakWord = "break-word", Anywhere = "anywhere" }
    /// `word-break`.
    WordBreak { Normal = "normal", BreakAll = "break-all", KeepAll = "keep-all", BreakWord = "break-word" }
    /// `line-break`.
    LineBreak {
        Auto = "auto" | "after-white-space", Loose = "loose", Normal = "normal", Strict = "strict",
        Anywhere = "anywhere",
    }
    /// `hyphens`.
    Hyphens { None = "none", Manual = "manual", Auto = "auto" }
    /// `text-overflow`.
    TextOverflow { Clip = "clip", Ellipsis = "ellipsis" }
    /// `font-style`.
    FontStyle { Normal = "normal", Italic = "italic" | "oblique" }
    /// `font-variant-caps`.
    FontVariantCaps { Normal = "normal", SmallCaps = "small-caps", AllSmallCaps = "all-small-caps" }
    /// `font-kerning`.
    FontKerning { Auto = "auto", Normal = "normal", None = "none" }
    /// `font-optical-sizing`.
    FontOpticalSizing { Auto = "auto", None = "none" }
    /// `list-style-position`.
    ListStylePosition { Outside = "outside", Inside = "inside" }
    /// `table-layout`.
    TableLayout { Auto = "auto", Fixed = "fixed" }
    /// `border-collapse`.
    BorderCollapse { Separate = "separate", Collapse = "collapse" }
    /// `caption-side`.
    CaptionSide { Top = "top", Bottom = "bottom" }
    /// `flex-direction`.
    FlexDirection { Row = "row", RowReverse = "row-reverse", Column = "column", ColumnReverse = "column-reverse" }
    /// `flex-wrap`.
    FlexWrap { Nowrap = "nowrap", Wrap = "wrap", WrapReverse = "wrap-reverse" }
    /// The keyword of an alignment property.
    Align {
        Auto = "auto", Normal = "normal", Stretch = "stretch", Baseline = "baseline", LastBaseline = "last baseline",
        Start = "start", End = "end", Center = "center", FlexStart = "flex-start", FlexEnd = "flex-end",
        SelfStart = "self-start", SelfEnd = "self-end", Left = "left", Right = "right",
        SpaceBetween = "space-between", SpaceAround = "space-around", SpaceEvenly = "space-evenly",
    }
    /// `-webkit-box-orient`.
    BoxOrient { Horizontal = "horizontal" | "inline-axis", Vertical = "vertical" | "block-axis" }
    /// `-webkit-box-direction`.
    BoxDirection { Normal = "normal", Reverse = "reverse" }
    /// `-webkit-box-pack`.
    BoxPack { Start = "start", End = "end", Center = "center", Justify = "justify" }
    /// `-webkit-box-align`.
    BoxAlign { Stretch = "stretch", Start = "start", End = "end", Center = "center", Baseline = "baseline" }
    /// `box-decoration-break`.
    BoxDecorationBreak { Slice = "slice", Clone = "clone" }
    /// `column-fill`.
    ColumnFill { Balance = "balance", Auto = "auto" }
    /// `column-span`.
    ColumnSpan { None = "none", All = "all" }
    /// `break-before`, `break-after` and `break-inside`, as columns see them.
    Break {
        Auto = "auto" | "avoid-page" | "page" | "left" | "right" | "recto" | "verso",
        Avoid = "avoid" | "avoid-column", Column = "column",
    }
    /// `content-visibility`.
    ContentVisibility { Visible = "visible", Auto = "auto", Hidden = "hidden" }
    /// `container-type`.
    ContainerType { Normal = "normal" | "scroll-state", InlineSize = "inline-size", Size = "size" }
    /// `appearance`.
    Appearance {
        None = "none",
        Auto = "auto" | "button" | "checkbox" | "radio" | "listbox" | "menulist" | "meter" | "progress-bar"
            | "searchfield" | "textarea",
        Textfield = "textfield", MenulistButton = "menulist-button",
    }
    /// `scrollbar-width`.
    ScrollbarWidth { Auto = "auto", Thin = "thin", None = "none" }
    /// `scrollbar-gutter`.
    ScrollbarGutter { Auto = "auto", Stable = "stable", StableBothEdges = "stable both-edges" }
    /// `object-fit`.
    ObjectFit { Fill = "fill", Contain = "contain", Cover = "cover", None = "none", ScaleDown = "scale-down" }
    /// `isolation`.
    Isolation { Auto = "auto", Isolate = "isolate" }
    /// `transform-style`.
    TransformStyle { Flat = "flat", Preserve3d = "preserve-3d" }
    /// One axis of `background-repeat`.
    Repeat { Repeat = "repeat", NoRepeat = "no-repeat", Space = "space", Round = "round" }
    /// `background-clip` and `background-origin`.
    BackgroundBox { BorderBox = "border-box", PaddingBox = "padding-box", ContentBox = "content-box", Text = "text" }
    /// `background-attachment`.
    BackgroundAttachment { Scroll = "scroll", Fixed = "fixed", Local = "local" }
}

impl Display {
    /// Whether the box takes part in a line.
    pub fn is_inline_level(self) -> bool {
        use Display::*;
        matches!(self, Inline | InlineBlock | InlineFlex | InlineGrid | InlineTable | WebkitInlineBox)
    }

    /// Whether the children are flex or grid items.
    pub fn is_flex_or_grid(self) -> bool {
        matches!(self, Self::Flex | Self::InlineFlex | Self::Grid | Self::InlineGrid)
    }

    /// The block-level equivalent (CSS Display 3, section 2.7).
    pub fn blockified(self) -> Self {
        use Display::*;
        match self {
            InlineFlex => Flex,
            InlineGrid => Grid,
            InlineTable => Table,
            WebkitInlineBox => WebkitBox,
            None | Contents | FlowRoot | ListItem | Flex | Grid | Table | WebkitBox => self,
            _ => Block,
        }
    }
}

impl Position {
    /// Whether the box is absolutely positioned or fixed.
    pub fn is_out_of_flow(self) -> bool {
        matches!(self, Self::Absolute | Self::Fixed)
    }
}

impl Overflow {
    /// Whether the value makes a scroll container.
    pub fn is_scrollable(self) -> bool {
        !matches!(self, Self::Visible | Self::Clip)
    }
}

impl UnicodeBidi {
    /// Whether `direction` orders the text, whatever its characters are.
    pub fn overrides(self) -> bool {
        matches!(self, UnicodeBidi::BidiOverride | UnicodeBidi::IsolateOverride)
    }
}
