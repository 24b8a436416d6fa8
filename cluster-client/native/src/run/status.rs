//! COPT's numbers for how a solve has ended.

pub const UNSTARTED: u32 = 0;
pub const OPTIMAL: u32 = 1;
pub const INFEASIBLE: u32 = 2;
pub const UNBOUNDED: u32 = 3;
pub const INF_OR_UNB: u32 = 4;
pub const NUMERICAL: u32 = 5;
pub const NODELIMIT: u32 = 6;
pub const IMPRECISE: u32 = 7;
pub const TIMEOUT: u32 = 8;
pub const UNFINISHED: u32 = 9;
pub const INTERRUPTED: u32 = 10;
pub const ITERLIMIT: u32 = 11;
pub const LOCAL_OPTIMAL: u32 = 20;
