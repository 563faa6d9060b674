//! Cascade layers and their order.

/// A layer. Rules outside any layer are in the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayerId(pub u32);

/// Each layer but the default one, with its parent and its name, in order of first mention.
#[derive(Default)]
pub struct Layers(Vec<(LayerId, Option<String>)>);

impl Layers {
    /// The layer at a dotted path inside `parent`; a new anonymous one for an empty path.
    pub fn declare(&mut self, parent: LayerId, path: &[String]) -> LayerId {
        if path.is_empty() {
            return self.push(parent, None);
        }
        path.iter().fold(parent, |parent, name| {
            match self.0.iter().position(|(outer, known)| *outer == parent && known.as_ref() == Some(name)) {
                Some(index) => LayerId(index as u32 + 1),
                None => self.push(parent, Some(name.clone())),
            }
        })
    }

    fn push(&mut self, parent: LayerId, name: Option<String>) -> LayerId {
        self.0.push((parent, name));
        LayerId(self.0.len() as u32)
    }

    /// The priority of each layer: later siblings win, and a layer wins over those inside it.
    pub fn ranks(&self) -> Vec<i32> {
        let mut children = vec![Vec::new(); self.0.len() + 1];
        for (index, (parent, _)) in self.0.iter().enumerate() {
            children[parent.0 as usize].push(index + 1);
        }
        let (mut ranks, mut stack) = (vec![0; children.len()], vec![0]);
        for rank in (0..children.len() as i32).rev() {
            let Some(layer) = stack.pop() else { break };
            ranks[layer] = rank;
            stack.extend(&children[layer]);
        }
        ranks
    }
}
