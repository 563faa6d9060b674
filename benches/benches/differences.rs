//! Times the comparison of two states of 10,000 elements.

use boxproof_benches::{Alteration, grid_model};
use boxproof_conformance::xbi::compare;
use criterion::{Criterion, criterion_group, criterion_main};

const CELLS: usize = 10_000;

fn comparison(criterion: &mut Criterion) {
    let alterations: [(&str, Alteration); 4] = [
        ("the same", |_, _| {}),
        ("some hidden", |number, cell| cell.visible = number % 97 != 0),
        ("all moved", |number, cell| cell.rect.iter_mut().for_each(|it| it.0[1] += (number * 37 % 100) as f64)),
        ("nothing alike", |number, cell| {
            cell.text.push('!');
            cell.attributes.insert("id".into(), format!("n{number}"));
        }),
    ];
    let mut group = criterion.benchmark_group("compare 10,000 elements");
    group.sample_size(10);
    for columns in [20, CELLS] {
        for (name, alter) in alterations {
            let models = [grid_model(CELLS, columns, |_, _| {}), grid_model(CELLS, columns, alter)];
            let name = format!("{name}, in rows of {columns}");
            group.bench_function(name, |bencher| bencher.iter(|| compare(models.each_ref())));
        }
    }
}

criterion_group!(differences, comparison);
criterion_main!(differences);
