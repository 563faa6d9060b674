//! Random pages, and random assertions about them.

use proptest::prelude::*;
use proptest::sample::select;

const DECLARATIONS: &[&str] = &[
    "width: 50%",
    "width: 33.3%",
    "width: 170px",
    "width: 21em",
    "max-width: 340px",
    "min-width: 335px",
    "width: calc(100% - 300px)",
    "height: 24px",
    "height: 10vw",
    "max-height: 8vh",
    "margin: 0 auto",
    "margin-left: -12px",
    "margin-top: -14px",
    "margin-left: 45%",
    "padding: 6px",
    "padding: 3%",
    "border: 2px solid",
    "float: left",
    "float: right",
    "clear: both",
    "display: inline-block",
    "display: inline",
    "display: flex",
    "display: table",
    "display: list-item",
    "position: relative; left: 9px",
    "position: absolute; right: 20px",
    "position: absolute; top: 10px; left: 30%",
    "position: fixed; bottom: 90%",
    "z-index: -1",
    "overflow: hidden",
    "overflow: auto",
    "overflow-x: clip",
    "clip-path: inset(0 60% 0 0)",
    "text-align: center",
    "text-align: right",
    "text-align: justify",
    "text-indent: -40%",
    "white-space: nowrap",
    "line-height: 0.7",
    "font-size: 12px",
    "font-size: 1.5em",
    "font-size: 4vw",
    "color: white",
    "color: #888",
    "background: black",
    "background: #0008",
    "background: white",
    "opacity: 0.5",
    "visibility: hidden",
    "visibility: visible",
    "direction: rtl",
];

const TEXTS: &[&str] = &[
    "Go",
    "a typography sample",
    "Quite a few words, so that lines break in several ways",
    "Unbreakable_and_long_word",
    " <br> ",
];
const TAGS: &[&str] = &["div", "div", "div", "section", "span", "a", "h1", "h2"];

/// A rule for some elements of a [`page`].
pub fn style_rule() -> impl Strategy<Value = String> {
    let subject = select(&[".a", ".b", "span", "h1", ".a > .b"][..]);
    (subject, select(DECLARATIONS)).prop_map(|(subject, style)| format!("{subject} {{ {style} !important }}"))
}

/// A small page with a media query. `extra` are further declarations that it may use.
pub fn page(extra: &'static [&'static str]) -> impl Strategy<Value = String> {
    let style =
        move || prop::collection::vec(select([DECLARATIONS, extra].concat()), 0..4).prop_map(|parts| parts.join("; "));
    let content = select(TEXTS).prop_map(str::to_owned).prop_recursive(3, 12, 3, move |inner| {
        (select(TAGS), select(&["a", "b"][..]), style(), prop::collection::vec(inner, 1..4)).prop_map(
            |(tag, class, style, children)| {
                format!("<{tag} href=x class={class} style='{style}'>{}</{tag}>", children.join(" "))
            },
        )
    });
    (style(), prop::collection::vec(content, 1..4)).prop_map(|(style, content)| {
        format!("<!doctype html><style>@media (min-width: 21em) {{ .b {{ {style} }} }}</style>{}", content.concat())
    })
}

/// A page with a breakpoint at each whole width from 329 to 342 px, most of which change only a length.
pub fn with_breakpoints() -> impl Strategy<Value = String> {
    let start = "body, main, footer { width: 90%; max-width: 400px; height: 30px }";
    let lengths = ["width: 101%", "width: 40%", "max-width: 150px", "height: 2em", "padding: 0", "padding: 9px 1em"];
    let lengths = [&lengths[..], &["margin: 0", "margin: -12px 0", "margin-left: 50px"]].concat();
    let rule = (select(&["body", "main", "footer"][..]), prop_oneof![12 => select(lengths), 1 => select(DECLARATIONS)]);
    (page(&[]), prop::collection::vec((rule, select(&[">", ">="][..])), 14)).prop_map(move |(html, rules)| {
        let query = |(((subject, style), sign), width)| {
            format!("@media (width {sign} {width}px) {{ {subject} {{ {style} }} }}")
        };
        let queries: String = rules.into_iter().zip(329..).map(query).collect();
        let html = html.replace("21em", "336px").replacen("</style>", &format!("{start} {queries}</style><main>"), 1);
        html + "</main><footer>The end</footer>"
    })
}

/// A page whose paragraphs are long enough to be cut into passages at their forced breaks.
pub fn with_passages() -> impl Strategy<Value = String> {
    let passage = "it is a bit of an ".repeat(6) + "<br>";
    page(&[]).prop_map(move |html| html.replace("Go", &passage).replace("sample", &format!("{passage} sample")))
}

/// A page with a long list of boxes that wraps, some of which may step out of line.
pub fn wrapping() -> impl Strategy<Value = String> {
    const LISTS: &[&str] = &[
        "main { display: flex; flex-wrap: wrap }",
        "main { display: flex; flex-wrap: wrap; align-items: center; gap: 2px } p { flex: auto }",
        "main { display: flex; flex-flow: row-reverse wrap-reverse }",
        "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(80px, 1fr)) }",
        "main { display: flow-root } p { float: left }",
        "p { float: left } p:nth-child(3n) { height: 31px } p:nth-child(4n) { float: right; width: 23% }",
        "main { direction: rtl } p { display: inline-block }",
    ];
    let style = prop::option::weighted(0.15, select(DECLARATIONS)).prop_map(Option::unwrap_or_default);
    let item = (select(&TEXTS[..2]), 30..70, style)
        .prop_map(|(text, width, style)| format!("<p style='min-width: {width}px; {style}'><a href=x>{text}</a></p>"));
    (select(LISTS), prop::collection::vec(item, 9..12)).prop_map(|(list, items)| {
        let style = format!("p {{ margin: 0; font-size: 9px; background: #ddd }} {list}");
        format!("<!doctype html><style>{style}</style><main class=a>{}</main>", items.concat())
    })
}

fn place(variables: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    let steps = [
        "",
        "",
        "",
        "",
        ".parent",
        ".parent-block",
        ".next",
        ".prev",
        ".first-child",
        ".last-child",
        ".ancestor(? is line)",
        ".ancestor(? is line).next",
        ".ancestor(? in $(.b))",
        ".ancestor(?.width > 200)",
    ];
    (select(variables), select(steps.to_vec())).prop_map(|(variable, step)| format!("{variable}{step}"))
}

fn number(variables: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    let attributes = [
        "left",
        "right",
        "top",
        "bottom",
        "width",
        "height",
        "right[margin]",
        "top[margin]",
        "left[content]",
        "bottom[padding]",
        "right[ink]",
        "top[ink]",
        "right[clipped]",
        "height[clipped]",
        "font-size",
        "characters",
        "best-contrast",
        "height[content]",
        "cropped",
    ];
    let attribute =
        (place(variables), select(attributes.to_vec())).prop_map(|(place, attribute)| format!("{place}.{attribute}"));
    prop_oneof![
        4 => attribute.clone(),
        2 => select(&["0", "18", "60", "170.5", "330", "root.width / 2", "root.right[content] - 20"][..]).prop_map(str::to_owned),
        1 => (place(variables), place(variables)).prop_map(|(a, b)| format!("overlap({a}, {b})")),
        1 => (attribute.clone(), attribute.clone()).prop_map(|(a, b)| format!("({a} - 2 * {b})")),
        1 => (attribute.clone(), attribute).prop_map(|(a, b)| format!("(if {a} > 100 then max({a}, {b}) else -{b})")),
    ]
}

fn condition(variables: &'static [&'static str]) -> impl Strategy<Value = String> {
    let properties = [
        " is text",
        " is line",
        " is block",
        " is inline",
        " in $(.a)",
        " inside $(.b)",
        ".visible",
        ".has-contents",
        " = null",
    ];
    prop_oneof![
        4 => (number(variables), select(&["<", ">=", "="][..]), number(variables)).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
        3 => (place(variables), select(properties.to_vec())).prop_map(|(place, property)| format!("{place}{property}")),
        1 => (place(variables), place(variables)).prop_map(|(a, b)| format!("{a} = {b}")),
        2 => (select(&["collides", "siblings", "follows", "contains", "above"][..]), place(variables), place(variables))
            .prop_map(|(tie, a, b)| format!("{tie}({a}, {b})")),
    ]
    .prop_recursive(1, 3, 2, |inner| (inner.clone(), select(&["or", "and not"][..]), inner).prop_map(|(a, word, b)| format!("({a} {word} {b})")))
}

/// The body of a rule about one or two boxes. It fails only where several conditions meet, which is in few places.
pub fn assertion() -> impl Strategy<Value = String> {
    select(vec![&["a"][..], &["a", "b"]]).prop_flat_map(|variables| {
        prop::collection::vec(condition(variables), 2..4)
            .prop_map(|parts| format!("forall {}: not ({})", variables.join(", "), parts.join(" and ")))
    })
}
