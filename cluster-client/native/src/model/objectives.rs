//! The objective, and the several linear objectives that can stand in for it.

use std::collections::BTreeMap;

use super::checks::{self, finite};
use super::problem::{Part, Problem};
use super::terms::{Entries, Product, Sparse, triangle};
use crate::error::{Error, Result};

/// All of the ordinary objective but its costs, which lie with the columns.
#[derive(Clone, Debug, Default)]
pub struct Objective {
    pub name: String,
    pub maximises: bool,
    pub constant: f64,
    pub products: Vec<Product>,
}

/// The names of the figures that rank an objective, in the order in which they travel.
const RANKING_NAMES: [&str; 4] = [
    "MultiObjPriority",
    "MultiObjWeight",
    "MultiObjAbsTol",
    "MultiObjRelTol",
];
const DEFAULT_RANKING: [f64; 4] = [0.0, 1.0, 1e-6, 0.0];
const FIRST_TOLERANCE: usize = 2;

/// One of several linear objectives.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedObjective {
    /// 1, or -1 to maximise.
    pub direction: i32,
    pub constant: f64,
    /// By ascending column.
    pub costs: Sparse,
    /// Its priority, weight, and absolute and relative tolerance.
    pub ranking: [f64; 4],
    /// Engine parameters for this objective alone.
    pub parameters: BTreeMap<String, f64>,
}

impl Default for RankedObjective {
    fn default() -> Self {
        Self {
            direction: 1,
            constant: 0.0,
            costs: Sparse::default(),
            ranking: DEFAULT_RANKING,
            parameters: BTreeMap::new(),
        }
    }
}

impl RankedObjective {
    pub fn cost(&self, column: i32) -> f64 {
        let entry = self.costs.indices.binary_search(&column);
        entry.map_or(0.0, |entry| self.costs.values[entry])
    }

    pub fn ranking(&self, name: &str) -> Result<f64> {
        Ok(self.ranking[ranking_place(name)?])
    }
}

impl Problem {
    /// 1, or -1 to maximise.
    pub fn direction(&self) -> i32 {
        if self.objective.maximises { -1 } else { 1 }
    }

    pub fn set_direction(&mut self, direction: i32) {
        self.objective.maximises = checks::direction(direction) < 0;
        self.edits.coefficients = true;
    }

    pub fn set_constant(&mut self, constant: f64) -> Result<()> {
        self.objective.constant = finite(constant, "the objective's constant")?;
        self.edits.coefficients = true;
        Ok(())
    }

    /// Of two costs for one column, the later counts.
    pub fn set_costs(&mut self, costs: Entries) -> Result<()> {
        self.check_costs(costs)?;
        for (column, cost) in costs.iter() {
            self.columns.costs[column as usize] = cost;
        }
        self.edits.values = true;
        Ok(())
    }

    /// All other costs become zero.
    pub fn replace_costs(&mut self, costs: Entries) -> Result<()> {
        self.check_costs(costs)?;
        self.columns.costs.fill(0.0);
        self.set_costs(costs)
    }

    /// The objective's quadratic part, as an upper triangle in order.
    pub fn products(&self) -> &[Product] {
        &self.objective.products
    }

    pub fn set_products(&mut self, products: &[Product]) -> Result<()> {
        self.objective.products = triangle(products, self.column_count())?;
        self.edits.additions = true;
        Ok(())
    }

    fn check_costs(&self, costs: Entries) -> Result<()> {
        for (column, cost) in costs.iter() {
            self.index(Part::Column, column)?;
            finite(cost, "a cost")?;
        }
        Ok(())
    }
}

/// As in COPT, an objective's number is only a key. Setting its costs, direction or constant makes
/// it, and the numbers may have gaps.
impl Problem {
    pub fn objective_count(&self) -> usize {
        self.ranked.len()
    }

    pub fn objective(&self, number: i32) -> Result<&RankedObjective> {
        self.ranked.get(&number).ok_or_else(|| missing(number))
    }

    /// What one of several objectives comes to at a point, without its weight.
    pub fn objective_value(&self, number: i32, point: &[f64]) -> Result<f64> {
        let objective = self.objective(number)?;
        if point.len() < self.column_count() {
            return Err(Error::invalid("there is no solution for these columns"));
        }
        Ok(objective.constant + objective.costs.value_at(point))
    }

    /// All its other costs become zero.
    pub fn replace_objective_costs(&mut self, number: i32, costs: Entries) -> Result<()> {
        self.check_costs(costs)?;
        let assigned = Sparse::assigned(costs);
        self.made(number).costs = assigned.iter().filter(|(_, cost)| *cost != 0.0).collect();
        Ok(())
    }

    pub fn set_objective_direction(&mut self, number: i32, direction: i32) {
        self.made(number).direction = checks::direction(direction);
    }

    pub fn set_objective_constant(&mut self, number: i32, constant: f64) -> Result<()> {
        let constant = finite(constant, "an objective's constant")?;
        self.made(number).constant = constant;
        Ok(())
    }

    /// As in COPT, a tolerance's sign is ignored.
    pub fn set_objective_ranking(&mut self, number: i32, name: &str, value: f64) -> Result<()> {
        let place = ranking_place(name)?;
        let value = finite(value, RANKING_NAMES[place])?;
        let is_tolerance = place >= FIRST_TOLERANCE;
        self.existing(number)?.ranking[place] = if is_tolerance { value.abs() } else { value };
        self.edits.values = true;
        Ok(())
    }

    pub fn reset_objective_ranking(&mut self, number: i32) -> Result<()> {
        self.existing(number)?.ranking = DEFAULT_RANKING;
        self.edits.values = true;
        Ok(())
    }

    /// Like any parameter, it is no edit of the problem.
    pub fn set_objective_parameter(&mut self, number: i32, name: &str, value: f64) -> Result<()> {
        let parameters = &mut self.existing(number)?.parameters;
        parameters.retain(|known, _| !known.eq_ignore_ascii_case(name));
        parameters.insert(name.to_owned(), value);
        Ok(())
    }

    pub fn reset_objective_parameters(&mut self, number: i32) -> Result<()> {
        self.existing(number)?.parameters.clear();
        Ok(())
    }

    fn made(&mut self, number: i32) -> &mut RankedObjective {
        self.edits.values = true;
        self.ranked.entry(number).or_default()
    }

    fn existing(&mut self, number: i32) -> Result<&mut RankedObjective> {
        self.ranked.get_mut(&number).ok_or_else(|| missing(number))
    }
}

fn missing(number: i32) -> Error {
    Error::invalid(format!(
        "there is no objective {number}; set its costs or its direction first"
    ))
}

fn ranking_place(name: &str) -> Result<usize> {
    let mut known = RANKING_NAMES.iter();
    let place = known.position(|known| known.eq_ignore_ascii_case(name));
    place.ok_or_else(|| {
        let choices = RANKING_NAMES.join(", ");
        Error::invalid(format!("{name:?} is none of {choices}"))
    })
}
