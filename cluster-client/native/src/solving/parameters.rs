//! A model's parameters. The engine has its say on them at the solve.

use std::collections::BTreeMap;

use super::{SharedModel, parameter_table};
use crate::error::{Error, Result};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{NamedValue, ParameterDescription, ParameterSet};
use crate::wire::tag;

const LOGGING: &str = "Logging";
/// The console is the program's, so the engine never hears of this one.
const LOG_TO_CONSOLE: &str = "LogToConsole";
const AUTOMATIC: f64 = -1.0;

/// Only a name that COPT's manual lacks is put to the server, which takes a token.
pub fn find(model: &SharedModel, name: &str) -> Result<Option<ParameterDescription>> {
    match parameter_table::find(name) {
        None if is_word(name) => model.engine_parameter(name),
        known => Ok(known),
    }
}

fn is_word(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub fn describe(model: &SharedModel, name: &str) -> Result<ParameterDescription> {
    find(model, name)?.ok_or_else(|| Error::invalid(format!("there is no parameter {name}")))
}

/// As in COPT, a value out of range becomes the nearest one that is allowed.
pub fn nearest(known: &ParameterDescription, value: f64) -> Result<f64> {
    if value.is_nan() {
        return Err(Error::invalid(format!("{} cannot be NaN", known.name)));
    }
    let allowed = value.max(known.minimum).min(known.maximum);
    Ok(if known.integer {
        allowed.trunc()
    } else {
        allowed
    })
}

/// Those that were set, under the names of their descriptions.
#[derive(Clone, Debug, Default)]
pub struct Parameters(BTreeMap<String, f64>);

impl Parameters {
    pub fn get(&self, known: &ParameterDescription) -> f64 {
        *self.0.get(&known.name).unwrap_or(&known.default_value)
    }

    /// Gives the value that was set.
    pub fn set(&mut self, known: &ParameterDescription, value: f64) -> Result<f64> {
        let value = nearest(known, value)?;
        // An engine that lacks the parameter would refuse it, though it asks for nothing.
        if value == AUTOMATIC && known.default_value == AUTOMATIC {
            self.0.remove(&known.name);
        } else {
            self.0.insert(known.name.clone(), value);
        }
        Ok(value)
    }

    /// Sets all of them or, if one is refused, none.
    pub fn update(
        &mut self,
        model: &SharedModel,
        changes: impl IntoIterator<Item = (String, f64)>,
    ) -> Result<()> {
        let mut updated = self.clone();
        for (name, value) in changes {
            updated.set(&describe(model, &name)?, value)?;
        }
        *self = updated;
        Ok(())
    }

    pub fn logs(&self) -> bool {
        self.0.get(LOGGING) != Some(&0.0)
    }

    pub fn logs_to_console(&self) -> bool {
        self.0.get(LOG_TO_CONSOLE) != Some(&0.0)
    }

    pub fn all(&self) -> ParameterSet {
        let named = |(name, value): (&String, &f64)| NamedValue {
            name: name.clone(),
            value: *value,
        };
        ParameterSet {
            values: self.0.iter().map(named).collect(),
        }
    }

    pub fn for_engine(&self) -> ParameterSet {
        let mut set = self.all();
        set.values.retain(|each| each.name != LOG_TO_CONSOLE);
        set
    }
}

pub fn pack(set: &ParameterSet, arrays: &mut Bundle) {
    let names = set.values.iter().map(|each| &each.name);
    arrays.put_texts(tag::PARAMETER_NAMES, names);
    let values = set.values.iter().map(|each| each.value);
    arrays.put(tag::PARAMETER_VALUES, Vec::from_iter(values));
}
