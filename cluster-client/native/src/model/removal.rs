//! Which items a deletion takes, and where the others then stand.

pub struct Removal {
    /// Ascending, and each once.
    gone: Vec<usize>,
}

impl Removal {
    pub fn of(mut gone: Vec<usize>) -> Self {
        gone.sort_unstable();
        gone.dedup();
        Self { gone }
    }

    pub fn indices(&self) -> &[usize] {
        &self.gone
    }

    pub fn takes(&self, index: i32) -> bool {
        self.gone.binary_search(&(index as usize)).is_ok()
    }

    /// Moves an index down past the gaps. False if its item is gone.
    pub fn renumber(&self, index: &mut i32) -> bool {
        let place = self.gone.binary_search(&(*index as usize));
        place.map_err(|below| *index -= below as i32).is_err()
    }

    /// The list may end before the last of the items.
    pub fn apply<T>(&self, items: &mut Vec<T>) {
        match self.gone[..self.gone.partition_point(|index| *index < items.len())] {
            [] => {}
            [only] => drop(items.remove(only)),
            _ => {
                let (mut gone, mut indices) = (self.gone.iter().copied().peekable(), 0..);
                items.retain(|_| {
                    let index = indices.next();
                    gone.next_if(|next| Some(*next) == index).is_none()
                });
            }
        }
    }
}
