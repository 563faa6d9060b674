//! Times each stage from bytes to verdicts, on a small page and on one ten times as long.

use boxproof_benches::{article, load};
use boxproof_logic::layout::style::Viewport;
use boxproof_logic::layout::{Arena, BoxTree, Document, Rendering, Window};
use boxproof_logic::solver::{Interval, Real, Solver, Var};
use boxproof_logic::{Checker, Method, Options, Program, Rule};
use criterion::{BatchSize, Criterion, criterion_group, criterion_main};

const VIEWPORT: Viewport = Viewport { width: 1000.0, height: 800.0, font_size: 16.0 };

fn default_rules() -> Vec<Rule> {
    Rule::built_in().into_iter().filter(Rule::is_default).collect()
}

/// Lays a tree out for the widths from `least` to 1920, and gives the variable for the width too.
fn lay_out<'t>(tree: &'t BoxTree, arena: &'t Arena, least: i64) -> (Rendering<'t>, Var) {
    let width = arena.terms.declare("width", Interval::closed(least.into(), 1920.into()));
    let window = Window {
        width: arena.terms.var(width),
        height: Real::whole(800),
        font_size: 16,
        scrollbar: 0,
        parameters: &[],
    };
    (Rendering::new(tree, arena, window), width)
}

fn checker(rules: &[Rule], options: Options) -> Checker {
    Checker::new(Program::compile(rules).expect("the rules compile"), Options { jobs: Some(1), ..options })
        .expect("the options are valid")
}

fn language(criterion: &mut Criterion) {
    criterion
        .bench_function("compile the default rules", |bencher| bencher.iter(|| Program::compile(&default_rules())));
}

fn layout(criterion: &mut Criterion) {
    for sections in [5, 50] {
        let html = article(sections);
        let document = load(&html);
        let tree = BoxTree::new(&document, document.styles_at(VIEWPORT));
        let mut group = criterion.benchmark_group(format!("{sections} sections"));
        group.bench_function("parse and match", |bencher| bencher.iter(|| load(&html)));
        // A document remembers its styles and its shaped words, so each run gets a new one.
        group.bench_function("cascade", |bencher| {
            bencher.iter_batched_ref(|| load(&html), |document| document.styles_at(VIEWPORT), BatchSize::SmallInput);
        });
        group.bench_function("cascade, box tree and shaping", |bencher| {
            let build = |document: &mut Document| BoxTree::new(document, document.styles_at(VIEWPORT));
            bencher.iter_batched_ref(|| load(&html), build, BatchSize::SmallInput);
        });
        for (name, least) in [("layout at one width", 1920), ("layout at every width", 601)] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| lay_out(&tree, &Arena::default(), least).0.root.content.len())
            });
        }
        group.bench_function("layout and projection", |bencher| {
            bencher.iter(|| {
                let arena = Arena::default();
                let (rendering, width) = lay_out(&tree, &arena, 601);
                let height = rendering.root.children().map(|(_, child)| child.fragment.height).sum::<Real>();
                Solver::new(&arena.terms).project(height.gt(Real::whole(200 * sections as i32)), width)
            });
        });
    }
}

fn proof(criterion: &mut Criterion) {
    for sections in [5, 50] {
        let document = load(&article(sections));
        let mut group = criterion.benchmark_group(format!("{sections} sections"));
        group.sample_size(10);
        let one_font = || Options { font_size: 16..=16, scrollbars: vec![0], ..Options::default() };
        let each =
            default_rules().into_iter().map(|rule| (format!("prove {}", rule.name()), checker(&[rule], one_font())));
        let together = [
            ("prove the default rules", one_font()),
            ("prove the default rules over the default range", Options::default()),
            (
                "sweep the default rules over 100 widths",
                Options { method: Method::Sweep, width: 601.0..=700.0, height: 800.0..=800.0, ..one_font() },
            ),
        ];
        for (name, checker) in
            each.chain(together.map(|(name, options)| (name.to_owned(), checker(&default_rules(), options))))
        {
            group.bench_function(name, |bencher| bencher.iter(|| checker.check(&document)));
        }
    }
}

criterion_group!(stages, language, layout, proof);
criterion_main!(stages);
