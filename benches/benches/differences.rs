//! Times the comparison of two states of 10,000 elements.

use boxproof_conformance::xbi::{Model, Node, Rect, State, compare};
use criterion::{Criterion, criterion_group, criterion_main};

const CELLS: usize = 10_000;

/// Changes the cell that has a number.
type Alteration = fn(usize, &mut Node);

/// A page of rows with `columns` painted cells each.
fn grid(columns: usize, alter: Alteration) -> Model {
    let node = |parent, xpath: String, rect: [usize; 4]| {
        let rect = Some(Rect(rect.map(|length| length as f64)));
        Node { parent, tag: "div".into(), xpath, rect, visible: true, painted: true, ..Node::default() }
    };
    let mut nodes = vec![node(None, "/DIV".into(), [0, 0, columns * 40, CELLS / columns * 40])];
    for row in 0..CELLS / columns {
        let parent = Some(nodes.len());
        nodes.push(node(Some(0), format!("/DIV/DIV[{}]", row + 1), [0, row * 40, columns * 40, 40]));
        for column in 0..columns {
            let xpath = format!("/DIV/DIV[{}]/DIV[{}]", row + 1, column + 1);
            let number = row * columns + column;
            let mut cell = Node { text: number.to_string(), ..node(parent, xpath, [column * 40, row * 40, 40, 40]) };
            alter(number, &mut cell);
            nodes.push(cell);
        }
    }
    Model { start: "s0".into(), states: vec![State { id: "s0".into(), nodes, ..State::default() }], ..Model::default() }
}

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
            let models = [grid(columns, |_, _| {}), grid(columns, alter)];
            let name = format!("{name}, in rows of {columns}");
            group.bench_function(name, |bencher| bencher.iter(|| compare(models.each_ref())));
        }
    }
}

criterion_group!(differences, comparison);
criterion_main!(differences);
