//! COPT's numbers for how a solve has ended.

pub const UNSTARTED: u32 = 0;
pub const OPTIMAL: u32 = 1;
pub const INFEASIBLE: u32 = 2;
pub const UNBOUNDED: u32 = 3;
pub const INF_OR_UNB: u32 = 4;
pub const NUMERICAL: u32 = 5;
#[cfg(test)]
pub const NODELIMIT: u32 = 6;
#[cfg(test)]
pub const TIMEOUT: u32 = 8;
pub const UNFINISHED: u32 = 9;
pub const INTERRUPTED: u32 = 10;
