//! Generated crawl models.

use boxproof_conformance::xbi::{Model, Node, Rect, State};

/// Changes the cell that has a number.
pub type Alteration = fn(usize, &mut Node);

/// A page of rows with `columns` painted cells each.
pub fn grid_model(cells: usize, columns: usize, alter: Alteration) -> Model {
    let node = |parent, xpath: String, rect: [usize; 4]| {
        let rect = Some(Rect(rect.map(|length| length as f64)));
        Node { parent, tag: "div".into(), xpath, rect, visible: true, painted: true, ..Node::default() }
    };
    let mut nodes = vec![node(None, "/DIV".into(), [0, 0, columns * 40, cells / columns * 40])];
    for row in 0..cells / columns {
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
