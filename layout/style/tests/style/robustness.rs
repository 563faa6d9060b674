use crate::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn deep_markup_is_flattened_and_then_refused() {
    let document = page(&format!("{}<p id=t>", "<div>".repeat(1000)));
    assert_eq!(document.dom.ancestors(target(&document)).count(), 513);
    let error = load(&[("index.html", "<div>".repeat(100_000).as_bytes())], &Environment::default()).err().unwrap();
    assert_eq!(error.to_string(), "file:///index.html:1: the page has more than 2048 nested elements");
}

#[test]
fn runaway_values_are_cut_off() {
    let doubling: String = (0..40).map(|n| format!("--v{}: var(--v{n}) var(--v{n});", n + 1)).collect();
    assert_eq!(declared(&format!("--v0: x; {doubling} order: var(--v40, 1)")).order, 1);
    let chain: String = (0..5000).map(|n| format!("--v{}: var(--v{n});", n + 1)).collect();
    assert_eq!(declared(&format!("--v0: 1; {chain} order: var(--v5000)")).unsupported.len(), 1);
    let growing = format!("<style>i {{ font-size: min(1em + 1vw, 1em + 1vh) }}</style>{}<i id=t>", "<i>".repeat(100));
    assert!(style(&growing).font_size.px(Viewport::default(), 0.0).is_finite());
    assert_eq!(declared(&format!("order: 1; width: {}", "calc(".repeat(50_000))).order, 1);
}

#[test]
fn nesting_that_multiplies_a_selector_is_refused() {
    for selector in ["& &", "&, &", ":has(&):has(&)", ":not(&, &)", ":nth-child(n of &)&"] {
        let nested =
            |depth| page(&format!("<style>\np {{ {} order: 1</style><p>", format!("{selector} {{").repeat(depth)));
        assert_eq!(nested(8).missing_sheets, [""; 0]);
        let refusal = "file:///index.html:2: a nested selector has more than 10000 parts once each `&` is written out";
        assert_eq!(nested(40).missing_sheets, [refusal], "{selector}");
    }
    assert_eq!(style(&format!("<style>p {{ {} order: 1</style><p id=t>", "&:not(a) {".repeat(40))).order, 1);
}

#[test]
fn matching_that_backtracks_without_end_is_given_up() {
    for (inner, markup) in [("div {", "<div>"), ("~ div {", "<div></div>")] {
        let document = page(&format!("<style>\np, a {{ {} order: 1</style>{}", inner.repeat(20), markup.repeat(40)));
        assert_eq!(
            document.missing_sheets,
            ["file:///index.html:2: matching a selector takes more than 20000000 steps"]
        );
    }
}

const PROPERTIES: &str = "all background border clip clip-path color columns content flex font font-size grid grid-area \
    line-height list-style margin-inline rotate text-shadow transform width writing-mode --a";
const TOKENS: &str = "0 1 -1 1e39 50% 2em 1e39px 1fr 9deg 1ch 1lh auto none red span inherit revert 'a' '' é #abc , / + * \
    ( ) [ ] { } ; ! calc( min( var(--a var(--a) repeat( rgb( color-mix( url(x) attr( rect( scale( \\ @media &";

const NAMES: &str = "--a --b --private order flex-grow font-size";
const VALUES: &str = "1 2 3rem 9px inherit initial unset var(--a) var(--b,4) var(--private) var(--a,var(--b))";

fn word(words: &'static str) -> impl Strategy<Value = &'static str> {
    prop::sample::select(words.split_ascii_whitespace().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_declarations_give_finite_values(
        declarations in prop::collection::vec((word(PROPERTIES), prop::collection::vec(word(TOKENS), 0..5)), 1..4)
    ) {
        let rules = declarations.iter().map(|(name, value)| format!("<style>#t {{ {name}: {} }}</style>", value.join(" ")));
        let style = style(&(rules.collect::<String>() + "<p id=t>"));
        for length in [&style.font_size].into_iter().chain(style.width.length()).chain(style.border_width.each()) {
            let px = length.px(Viewport::default(), 100.0);
            prop_assert!(px.is_finite() && px >= 0.0);
        }
    }

    #[test]
    fn styles_do_not_depend_on_those_computed_before(
        rules in prop::collection::vec((word("html body div p i"), word(NAMES), word(VALUES), word("0 0 500px")), 1..16)
    ) {
        let rule = |(tag, name, value, least): &_| format!("@media (min-width: {least}) {{ {tag} {{ {name}: {value} }} }}");
        let css: String = rules.iter().map(rule).collect();
        let html = format!("<style>@property --private {{ syntax: '*'; inherits: false }} {css}</style><div><p><i>");
        let (used, fresh) = (page(&html), page(&html));
        used.styles_at(Viewport { width: 400.0, ..Viewport::default() });
        let [found, expected] = [&used, &fresh].map(|it| it.styles_at(Viewport { width: 600.0, ..Viewport::default() }));
        for &node in used.dom.elements() {
            prop_assert_eq!(found.get(node), expected.get(node));
        }
    }
}
