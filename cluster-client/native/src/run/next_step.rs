//! What follows an attempt that was disrupted.

/// A stop is not the model's fault, but a solve must not start again for ever.
const MAX_STOPS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Disruption {
    NodeLost,
    NodeLeaving,
    /// The server stopped the job because its client was away.
    Absence,
    Crash,
    /// Any other failure of the job.
    Failure,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Situation {
    pub allowed_failovers: u32,
    /// How many this solve has had before.
    pub failovers: u32,
    /// How often a node has stopped it for an absence or a shutdown.
    pub stops: u32,
    /// Whether any attempt has found one.
    pub has_solution: bool,
    pub stopped: bool,
    /// Whether its callback has given any.
    pub has_lazy_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NextStep {
    SolveOn,
    /// Return the attempt's own result.
    Result,
    /// Return the best solution as UNFINISHED.
    Best,
    Fail,
}

impl NextStep {
    pub fn after(disruption: Disruption, now: Situation) -> Self {
        if !now.stopped && is_worth_another_attempt(disruption, now) {
            Self::SolveOn
        } else if matches!(disruption, Disruption::NodeLeaving | Disruption::Absence) {
            Self::Result
        } else {
            Self::giving_up(now)
        }
    }

    /// Hours of search are worth more than an error, unless the user has asked for errors.
    pub fn giving_up(now: Situation) -> Self {
        if now.has_solution && now.allowed_failovers > 0 {
            Self::Best
        } else {
            Self::Fail
        }
    }
}

fn is_worth_another_attempt(disruption: Disruption, now: Situation) -> bool {
    // Failovers are few, lest a model that kills its host visit them all.
    let may_fail_over = now.failovers < now.allowed_failovers;
    match disruption {
        Disruption::NodeLost => may_fail_over,
        Disruption::NodeLeaving => now.stops < MAX_STOPS && now.allowed_failovers > 0,
        Disruption::Absence => now.stops < MAX_STOPS,
        // With nothing new to start from, it would only crash in the same way.
        Disruption::Crash => may_fail_over && (now.has_solution || now.has_lazy_rows),
        Disruption::Failure => false,
    }
}
