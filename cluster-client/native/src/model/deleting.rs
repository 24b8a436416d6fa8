//! Deleting parts. Later ones move down, and whatever mentions them follows.

use super::matrix::Axis;
use super::problem::{Part, Problem};
use super::removal::Removal;
use super::terms::remove_products;
use crate::error::{Error, Result};

impl Problem {
    /// A column leaves every constraint, objective and start, and takes the indicators that depend
    /// on it along. A member of a cone cannot be deleted, since the rest would mean something else.
    pub fn delete(&mut self, part: Part, numbers: &[i32]) -> Result<()> {
        let removal = Removal::of(self.indices(part, numbers)?);
        if part == Part::Column {
            self.check_cones_stay_whole(&removal)?;
        }
        self.remove(part, &removal);
        Ok(())
    }

    pub(super) fn remove(&mut self, part: Part, removal: &Removal) {
        if removal.indices().is_empty() {
            return;
        }
        match part {
            Part::Column => self.remove_columns(removal),
            Part::Row => self.remove_rows(removal),
            Part::QuadraticRow => removal.apply(&mut self.quadratic_rows),
            Part::Set => removal.apply(&mut self.sets),
            Part::Indicator => removal.apply(&mut self.indicators),
            Part::Cone => removal.apply(&mut self.cones),
            Part::ExponentialCone => removal.apply(&mut self.exponential_cones),
            Part::LazyRow => removal.apply(&mut self.lazy_rows),
            Part::UserCut => removal.apply(&mut self.user_cuts),
        }
        self.names[part as usize].remove(removal);
        self.edits.deletions = true;
    }

    fn check_cones_stay_whole(&self, removal: &Removal) -> Result<()> {
        for part in [Part::Cone, Part::ExponentialCone] {
            for (index, cone) in self.cones(part).iter().enumerate() {
                if let Some(column) = cone.members.iter().find(|it| removal.takes(**it)) {
                    let words = part.words();
                    return Err(Error::invalid(format!(
                        "{words} {index} depends on column {column}; delete the cone first"
                    )));
                }
            }
        }
        Ok(())
    }

    fn remove_rows(&mut self, removal: &Removal) {
        removal.apply(&mut self.rows.lower);
        removal.apply(&mut self.rows.upper);
        self.matrix.remove(Axis::Rows, removal);
        self.basis = self.basis.take().and_then(|it| it.without_rows(removal));
    }

    fn remove_columns(&mut self, removal: &Removal) {
        self.columns.remove(removal);
        self.matrix.remove(Axis::Columns, removal);
        self.basis = self.basis.take().and_then(|it| it.without_columns(removal));

        let mut orphans = Vec::new();
        for (index, indicator) in self.indicators.iter_mut().enumerate() {
            if !removal.renumber(&mut indicator.binary) {
                orphans.push(index);
            }
        }
        self.remove(Part::Indicator, &Removal::of(orphans));

        remove_products(&mut self.objective.products, removal);
        for quadratic in &mut self.quadratic_rows {
            remove_products(&mut quadratic.products, removal);
        }
        let cones = self.cones.iter_mut().chain(&mut self.exponential_cones);
        for member in cones.flat_map(|cone| &mut cone.members) {
            removal.renumber(member);
        }
        let hidden = self.lazy_rows.iter_mut().chain(&mut self.user_cuts);
        hidden
            .map(|row| &mut row.linear)
            .chain(self.quadratic_rows.iter_mut().map(|it| &mut it.row.linear))
            .chain(self.indicators.iter_mut().map(|it| &mut it.row.linear))
            .chain(self.sets.iter_mut().map(|set| &mut set.members))
            .chain(self.ranked.values_mut().map(|it| &mut it.costs))
            .chain(&mut self.mip_starts)
            .for_each(|vector| vector.remove(removal));
    }
}
