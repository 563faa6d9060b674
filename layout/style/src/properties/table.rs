//! Every modelled longhand, declared once: name, type, initial value, grammar, inheritance and effect.
//!
//! Longhands that others depend on come first: the cascade computes them in this order.

use super::{Effect, Unsupported};
use crate::grammar::*;
use crate::values::*;
use cssparser::Parser;
use std::sync::Arc;

longhands! {
    single {
        Direction "direction" direction: Direction = Direction::Ltr, keyword, inherited, Layout;
        UnicodeBidi "unicode-bidi" unicode_bidi: UnicodeBidi = UnicodeBidi::Normal, keyword, reset, Layout;
        /// Whether `color-scheme` allows only a dark scheme, or allows one that the user prefers.
        ColorScheme "color-scheme" dark_scheme: bool = false, color::scheme, inherited, Paint;
        Color "color" color: Color = Color::BLACK, color::color, inherited, Paint;
        /// Empty for the browser's default font.
        FontFamily "font-family" font_family: List<FontFamily> = List::default(), font::families, inherited, Layout;
        FontWeight "font-weight" font_weight: f32 = 400.0, font::weight, inherited, Layout;
        FontStyle "font-style" font_style: FontStyle = FontStyle::Normal, font::style, inherited, Layout;
        /// In percent.
        FontStretch "font-stretch" font_stretch: f32 = 100.0, font::stretch, inherited, Layout;
        /// The element's own factor. Lengths are not multiplied by it.
        Zoom "zoom" zoom: f32 = 1.0, boxes::zoom, reset, Layout;
        /// Text is set at `font_size`, which comes from this.
        FontSize "font-size" specified_font_size: SpecifiedFontSize = SpecifiedFontSize::medium(), font::size, inherited, Layout;
        LineHeight "line-height" line_height: LineHeight = LineHeight::Normal, font::line_height, inherited, Layout;
        FontVariantCaps "font-variant-caps" font_variant_caps: FontVariantCaps = FontVariantCaps::Normal, font::caps, inherited, Layout;
        FontVariantLigatures "font-variant-ligatures" font_variant_ligatures: List<FontSetting> = List::default(), font::ligatures, inherited, Layout;
        FontVariantNumeric "font-variant-numeric" font_variant_numeric: List<FontSetting> = List::default(), font::numeric, inherited, Layout;
        FontVariantEastAsian "font-variant-east-asian" font_variant_east_asian: List<FontSetting> = List::default(), font::east_asian, inherited, Layout;
        FontFeatureSettings "font-feature-settings" font_feature_settings: List<FontSetting> = List::default(), font::features, inherited, Layout;
        FontVariationSettings "font-variation-settings" font_variation_settings: List<FontSetting> = List::default(), font::variations, inherited, Layout;
        FontKerning "font-kerning" font_kerning: FontKerning = FontKerning::Auto, keyword, inherited, Layout;
        FontOpticalSizing "font-optical-sizing" font_optical_sizing: FontOpticalSizing = FontOpticalSizing::Auto, keyword, inherited, Layout;
        /// Whether it is `optimizeSpeed`.
        TextRendering "text-rendering" optimize_speed: bool = false, font::optimizes_speed, inherited, Layout;

        Display "display" display: Display = Display::Inline, boxes::display, reset, Layout;
        Position "position" position: Position = Position::Static, keyword, reset, Layout;
        Float "float" float: Float = Float::None, boxes::flow_side, reset, Layout;
        Clear "clear" clear: Clear = Clear::None, boxes::flow_side, reset, Layout;
        BoxSizing "box-sizing" box_sizing: BoxSizing = BoxSizing::ContentBox, keyword, reset, Layout;
        Width "width" width: Size = Size::Auto, boxes::size, reset, Layout;
        Height "height" height: Size = Size::Auto, boxes::size, reset, Layout;
        MinWidth "min-width" min_width: Size = Size::Auto, boxes::size, reset, Layout;
        MinHeight "min-height" min_height: Size = Size::Auto, boxes::size, reset, Layout;
        MaxWidth "max-width" max_width: Size = Size::Auto, boxes::max_size, reset, Layout;
        MaxHeight "max-height" max_height: Size = Size::Auto, boxes::max_size, reset, Layout;
        AspectRatio "aspect-ratio" aspect_ratio: AspectRatio = AspectRatio { auto: true, ratio: None }, boxes::aspect_ratio, reset, Layout;
        OverflowX "overflow-x" overflow_x: Overflow = Overflow::Visible, keyword, reset, Layout;
        OverflowY "overflow-y" overflow_y: Overflow = Overflow::Visible, keyword, reset, Layout;
        ScrollbarWidth "scrollbar-width" scrollbar_width: ScrollbarWidth = ScrollbarWidth::Auto, keyword, reset, Layout;
        ScrollbarGutter "scrollbar-gutter" scrollbar_gutter: ScrollbarGutter = ScrollbarGutter::Auto, boxes::gutter, reset, Layout;
        Visibility "visibility" visibility: Visibility = Visibility::Visible, keyword, inherited, Layout;
        Contain "contain" contain: Contain = Contain::default(), boxes::contain, reset, Layout;
        ContainIntrinsicWidth "contain-intrinsic-width" contain_intrinsic_width: Option<Length> = None, boxes::intrinsic_size, reset, Layout;
        ContainIntrinsicHeight "contain-intrinsic-height" contain_intrinsic_height: Option<Length> = None, boxes::intrinsic_size, reset, Layout;
        ContentVisibility "content-visibility" content_visibility: ContentVisibility = ContentVisibility::Visible, keyword, reset, Layout;
        ContainerName "container-name" container_name: List<Name> = List::default(), boxes::container_names, reset, Layout;
        ContainerType "container-type" container_type: ContainerType = ContainerType::Normal, keyword, reset, Layout;
        Appearance "appearance" appearance: Appearance = Appearance::None, boxes::appearance, reset, Layout;
        BoxDecorationBreak "box-decoration-break" box_decoration_break: BoxDecorationBreak = BoxDecorationBreak::Slice, keyword, reset, Layout;

        VerticalAlign "vertical-align" vertical_align: VerticalAlign = VerticalAlign::Baseline, text::vertical_align, reset, Layout;
        TextAlign "text-align" text_align: TextAlign = TextAlign::Start, text::align, inherited, Layout;
        TextAlignLast "text-align-last" text_align_last: TextAlignLast = TextAlignLast::Auto, keyword, inherited, Layout;
        TextIndent "text-indent" text_indent: Length = Length::ZERO, text::indent, inherited, Layout;
        TextTransform "text-transform" text_transform: TextTransform = TextTransform::None, text::transform, inherited, Layout;
        LetterSpacing "letter-spacing" letter_spacing: Length = Length::ZERO, text::spacing, inherited, Layout;
        WordSpacing "word-spacing" word_spacing: Length = Length::ZERO, text::spacing, inherited, Layout;
        WhiteSpaceCollapse "white-space-collapse" white_space_collapse: WhiteSpaceCollapse = WhiteSpaceCollapse::Collapse, keyword, inherited, Layout;
        TextWrapMode "text-wrap-mode" text_wrap_mode: TextWrapMode = TextWrapMode::Wrap, keyword, inherited, Layout;
        TextWrapStyle "text-wrap-style" text_wrap_style: TextWrapStyle = TextWrapStyle::Auto, text::wrap_style, inherited, Layout;
        OverflowWrap "overflow-wrap" overflow_wrap: OverflowWrap = OverflowWrap::Normal, keyword, inherited, Layout;
        WordBreak "word-break" word_break: WordBreak = WordBreak::Normal, text::word_break, inherited, Layout;
        LineBreak "line-break" line_break: LineBreak = LineBreak::Auto, keyword, inherited, Layout;
        Hyphens "hyphens" hyphens: Hyphens = Hyphens::Manual, keyword, inherited, Layout;
        TabSize "tab-size" tab_size: TabSize = TabSize::Spaces(8.0), text::tab_size, inherited, Layout;
        TextOverflow "text-overflow" text_overflow: TextOverflow = TextOverflow::Clip, keyword, reset, Layout;
        LineClamp "-webkit-line-clamp" line_clamp: Option<u32> = None, number::count_or_none, reset, Layout;

        Content "content" content: Content = Content::Normal, generated::content, reset, Layout;
        /// `None` is `auto`: the marks of the element's language.
        Quotes "quotes" quotes: Option<List<(Name, Name)>> = None, generated::quotes, inherited, Layout;
        CounterReset "counter-reset" counter_reset: List<(Name, i32)> = List::default(), generated::counters::<0>, reset, Layout;
        CounterIncrement "counter-increment" counter_increment: List<(Name, i32)> = List::default(), generated::counters::<1>, reset, Layout;
        CounterSet "counter-set" counter_set: List<(Name, i32)> = List::default(), generated::counters::<0>, reset, Layout;
        ListStyleType "list-style-type" list_style_type: ListStyleType = ListStyleType::Disc, generated::list_style_type, inherited, Layout;
        ListStylePosition "list-style-position" list_style_position: ListStylePosition = ListStylePosition::Outside, keyword, inherited, Layout;
        ListStyleImage "list-style-image" list_style_image: Image = Image::None, background::image, inherited, Layout;

        TableLayout "table-layout" table_layout: TableLayout = TableLayout::Auto, keyword, reset, Layout;
        BorderCollapse "border-collapse" border_collapse: BorderCollapse = BorderCollapse::Separate, keyword, inherited, Layout;
        BorderSpacingX "-webkit-border-horizontal-spacing" border_spacing_x: Length = Length::ZERO, length::distance, inherited, Layout;
        BorderSpacingY "-webkit-border-vertical-spacing" border_spacing_y: Length = Length::ZERO, length::distance, inherited, Layout;
        CaptionSide "caption-side" caption_side: CaptionSide = CaptionSide::Top, keyword, inherited, Layout;

        FlexDirection "flex-direction" flex_direction: FlexDirection = FlexDirection::Row, keyword, reset, Layout;
        FlexWrap "flex-wrap" flex_wrap: FlexWrap = FlexWrap::Nowrap, keyword, reset, Layout;
        FlexGrow "flex-grow" flex_grow: f32 = 0.0, number::non_negative, reset, Layout;
        FlexShrink "flex-shrink" flex_shrink: f32 = 1.0, number::non_negative, reset, Layout;
        FlexBasis "flex-basis" flex_basis: Size = Size::Auto, boxes::flex_basis, reset, Layout;
        Order "order" order: i32 = 0, number::integer, reset, Layout;
        JustifyContent "justify-content" justify_content: Alignment = Align::Normal.into(), align::justify_content, reset, Layout;
        AlignContent "align-content" align_content: Alignment = Align::Normal.into(), align::align_content, reset, Layout;
        JustifyItems "justify-items" justify_items: Alignment = Align::Normal.into(), align::justify_items, reset, Layout;
        AlignItems "align-items" align_items: Alignment = Align::Normal.into(), align::align_items, reset, Layout;
        JustifySelf "justify-self" justify_self: Alignment = Align::Auto.into(), align::justify_self, reset, Layout;
        AlignSelf "align-self" align_self: Alignment = Align::Auto.into(), align::align_self, reset, Layout;
        /// `None` is `normal`.
        RowGap "row-gap" row_gap: Option<Length> = None, boxes::gap, reset, Layout;
        /// `None` is `normal`.
        ColumnGap "column-gap" column_gap: Option<Length> = None, boxes::gap, reset, Layout;
        BoxOrient "-webkit-box-orient" box_orient: BoxOrient = BoxOrient::Horizontal, keyword, reset, Layout;
        BoxDirection "-webkit-box-direction" box_direction: BoxDirection = BoxDirection::Normal, keyword, reset, Layout;
        BoxPack "-webkit-box-pack" box_pack: BoxPack = BoxPack::Start, keyword, reset, Layout;
        BoxAlign "-webkit-box-align" box_align: BoxAlign = BoxAlign::Stretch, keyword, reset, Layout;
        BoxFlex "-webkit-box-flex" box_flex: f32 = 0.0, number::number, reset, Layout;
        BoxOrdinalGroup "-webkit-box-ordinal-group" box_ordinal_group: u32 = 1, number::count, reset, Layout;

        GridTemplateRows "grid-template-rows" grid_template_rows: TrackList = TrackList::default(), grid::track_list, reset, Layout;
        GridTemplateColumns "grid-template-columns" grid_template_columns: TrackList = TrackList::default(), grid::track_list, reset, Layout;
        GridTemplateAreas "grid-template-areas" grid_template_areas: GridAreas = GridAreas::default(), grid::areas, reset, Layout;
        /// Empty for `auto`.
        GridAutoRows "grid-auto-rows" grid_auto_rows: List<TrackSize> = List::default(), grid::auto_tracks, reset, Layout;
        /// Empty for `auto`.
        GridAutoColumns "grid-auto-columns" grid_auto_columns: List<TrackSize> = List::default(), grid::auto_tracks, reset, Layout;
        GridAutoFlow "grid-auto-flow" grid_auto_flow: GridAutoFlow = GridAutoFlow::default(), grid::auto_flow, reset, Layout;
        GridRowStart "grid-row-start" grid_row_start: GridLine = GridLine::Auto, grid::line, reset, Layout;
        GridRowEnd "grid-row-end" grid_row_end: GridLine = GridLine::Auto, grid::line, reset, Layout;
        GridColumnStart "grid-column-start" grid_column_start: GridLine = GridLine::Auto, grid::line, reset, Layout;
        GridColumnEnd "grid-column-end" grid_column_end: GridLine = GridLine::Auto, grid::line, reset, Layout;

        ColumnCount "column-count" column_count: Option<u32> = None, number::count_or_auto, reset, Layout;
        ColumnWidth "column-width" column_width: Option<Length> = None, boxes::column_width, reset, Layout;
        ColumnFill "column-fill" column_fill: ColumnFill = ColumnFill::Balance, keyword, reset, Layout;
        ColumnSpan "column-span" column_span: ColumnSpan = ColumnSpan::None, keyword, reset, Layout;
        BreakBefore "break-before" break_before: Break = Break::Auto, keyword, reset, Layout;
        BreakAfter "break-after" break_after: Break = Break::Auto, keyword, reset, Layout;
        BreakInside "break-inside" break_inside: Break = Break::Auto, keyword, reset, Layout;
        Orphans "orphans" orphans: u32 = 2, number::count, inherited, Layout;
        Widows "widows" widows: u32 = 2, number::count, inherited, Layout;

        /// Empty for `none`. See also [`ComputedStyle::transforms`].
        Transform "transform" transform: List<Transform> = List::default(), transform::list, reset, Layout;
        Translate "translate" translate: Option<Transform> = None, transform::translate, reset, Layout;
        Rotate "rotate" rotate: Option<Transform> = None, transform::rotate, reset, Layout;
        Scale "scale" scale: Option<Transform> = None, transform::scale, reset, Layout;
        TransformOrigin "transform-origin" transform_origin: (Length, Length) = (Length::Percent(50.0), Length::Percent(50.0)), transform::origin, reset, Layout;
        TransformStyle "transform-style" transform_style: TransformStyle = TransformStyle::Flat, keyword, reset, Layout;
        /// Whether it is not `none`.
        Perspective "perspective" has_perspective: bool = false, transform::perspective, reset, Layout;
        /// Whether it is not `none`.
        Filter "filter" has_filter: bool = false, boxes::has_functions, reset, Layout;
        /// Whether it is not `none`.
        BackdropFilter "backdrop-filter" has_backdrop_filter: bool = false, boxes::has_functions, reset, Layout;
        WillChange "will-change" will_change: WillChange = WillChange::default(), boxes::will_change, reset, Layout;

        /// `None` is `auto`.
        ZIndex "z-index" z_index: Option<i32> = None, number::integer_or_auto, reset, Paint;
        Opacity "opacity" opacity: f32 = 1.0, number::opacity, reset, Paint;
        Isolation "isolation" isolation: Isolation = Isolation::Auto, keyword, reset, Paint;
        /// Whether it is not `normal`.
        MixBlendMode "mix-blend-mode" blends: bool = false, boxes::blends, reset, Paint;
        /// Whether it is not `none`.
        MaskImage "mask-image" has_mask: bool = false, background::has_mask, reset, Paint;
        /// Offsets from the top left corner of the border box; a side that is `None` is `auto`.
        Clip "clip" clip: Option<Arc<Sides<Option<Length>>>> = None, boxes::clip, reset, Paint;
        ClipPath "clip-path" clip_path: ClipPath = ClipPath::None, boxes::clip_path, reset, Paint;
        ObjectFit "object-fit" object_fit: ObjectFit = ObjectFit::Fill, keyword, reset, Paint;
        /// `None` is `currentcolor`.
        TextFillColor "-webkit-text-fill-color" text_fill_color: Option<Color> = None, color::unless_current, inherited, Paint;
        /// The colours of the shadows.
        TextShadow "text-shadow" text_shadow: List<Color> = List::default(), text::shadows, inherited, Paint;
        /// Whether it has `underline`.
        TextDecorationLine "text-decoration-line" underline: bool = false, text::underline, reset, Paint;
        BackgroundColor "background-color" background_color: Color = Color::TRANSPARENT, color::color, reset, Paint;
        /// Topmost first; empty for `none`. The other background lists repeat to its length.
        BackgroundImage "background-image" background_image: List<Image> = List::default(), background::images, reset, Paint;
        BackgroundPositionX "background-position-x" background_position_x: List<Length> = [Length::Percent(0.0)].into(), background::positions_x, reset, Paint;
        BackgroundPositionY "background-position-y" background_position_y: List<Length> = [Length::Percent(0.0)].into(), background::positions_y, reset, Paint;
        BackgroundSize "background-size" background_size: List<BackgroundSize> = [BackgroundSize::Explicit(None, None)].into(), background::sizes, reset, Paint;
        BackgroundRepeat "background-repeat" background_repeat: List<(Repeat, Repeat)> = [(Repeat::Repeat, Repeat::Repeat)].into(), background::repeats, reset, Paint;
        BackgroundOrigin "background-origin" background_origin: List<BackgroundBox> = [BackgroundBox::PaddingBox].into(), keyword_list, reset, Paint;
        BackgroundClip "background-clip" background_clip: List<BackgroundBox> = [BackgroundBox::BorderBox].into(), keyword_list, reset, Paint;
        BackgroundAttachment "background-attachment" background_attachment: List<BackgroundAttachment> = [BackgroundAttachment::Scroll].into(), keyword_list, reset, Paint;
    }
    sides {
        /// `None` is `auto`.
        [MarginTop "margin-top", MarginRight "margin-right", MarginBottom "margin-bottom", MarginLeft "margin-left"]
            margin: Option<Length> = Some(Length::ZERO), length::offset, Layout;
        [PaddingTop "padding-top", PaddingRight "padding-right", PaddingBottom "padding-bottom", PaddingLeft "padding-left"]
            padding: Length = Length::ZERO, length::extent, Layout;
        /// `None` is `auto`.
        [Top "top", Right "right", Bottom "bottom", Left "left"]
            inset: Option<Length> = None, length::offset, Layout;
        /// Zero where the style is `none` or `hidden`; otherwise not rounded.
        [BorderTopWidth "border-top-width", BorderRightWidth "border-right-width", BorderBottomWidth "border-bottom-width", BorderLeftWidth "border-left-width"]
            border_width: Length = Length::Px(3.0), boxes::border_width, Layout;
        [BorderTopStyle "border-top-style", BorderRightStyle "border-right-style", BorderBottomStyle "border-bottom-style", BorderLeftStyle "border-left-style"]
            border_style: BorderStyle = BorderStyle::None, keyword, Layout;
        /// `None` is `currentcolor`.
        [BorderTopColor "border-top-color", BorderRightColor "border-right-color", BorderBottomColor "border-bottom-color", BorderLeftColor "border-left-color"]
            border_color: Option<Color> = None, color::unless_current, Paint;
    }
}
