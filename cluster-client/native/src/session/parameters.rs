//! Asks a session's engine about its parameters, once for each name.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::process_session::ProcessSession;
use crate::error::{Error, Result, code};
use crate::host::lock;
use crate::link::{Fault, RetryBudget, StopSignal};
use crate::wire::messages::{Body, DescribeParameter, ParameterDescription};

/// Far more than an engine has. Only names that it does not know could fill it.
const MAX_KNOWN_NAMES: usize = 4096;

#[derive(Default)]
pub struct Parameters {
    /// By name in lower case.
    known: Mutex<BTreeMap<String, Option<ParameterDescription>>>,
}

impl Parameters {
    pub fn describe(
        &self,
        session: &Arc<ProcessSession>,
        name: &str,
        stop: &StopSignal,
    ) -> Result<Option<ParameterDescription>> {
        let key = name.to_lowercase();
        if let Some(description) = lock(&self.known).get(&key) {
            return Ok(description.clone());
        }
        let description = Some(ask(session, name, stop)?).filter(|found| !found.name.is_empty());
        let mut known = lock(&self.known);
        if known.len() < MAX_KNOWN_NAMES {
            known.insert(key, description.clone());
        }
        Ok(description)
    }
}

fn ask(
    session: &Arc<ProcessSession>,
    name: &str,
    stop: &StopSignal,
) -> Result<ParameterDescription> {
    let mut retries = RetryBudget::default();
    loop {
        let place = session.connected(session.is_free_to_move(), stop)?;
        let request = Body::DescribeParameter(DescribeParameter { name: name.into() });
        let loss = match place.link.ask(request).and_then(|answers| answers.next()) {
            Ok(Body::ParameterDescription(description)) => return Ok(description),
            Ok(_) => {
                let fault = "the server did not describe the parameter";
                return Err(Error::new(code::PROTOCOL, fault));
            }
            Err(Fault::Refused(error)) => return Err(error),
            Err(Fault::Lost(loss)) => loss,
        };
        loss.require_no_fault()?;
        let Some(pause) = retries.after_loss(false, stop.is_raised()) else {
            let address = &place.address;
            let fault = format!("lost the connection to {address} ({loss}) too many times");
            return Err(Error::new(code::CONNECTION_LOST, fault));
        };
        session.pause(pause, stop);
    }
}
