//! Exit statuses.

use std::process::ExitCode;

/// How a command ended. When there are several outcomes, the greatest is the one to exit with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything is proved, advice aside.
    Success,
    /// Nothing is violated, but something is unknown.
    Unknown,
    /// There is a violation that counts.
    Violated,
    /// Some input could not be checked at all.
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Success => 0,
            Status::Violated => 1,
            Status::BadInput => 2,
            Status::Unknown => 3,
        })
    }
}
