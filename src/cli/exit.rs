//! Exit codes.

use logitchain::Error;

/// How a command ended. A finding outranks an incomplete result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// A claim is violated, or a result differs from the expected one.
    Finding = 1,
    BadInput = 2,
    /// Past a limit, or not computable to the promised accuracy.
    Refused = 3,
}

impl Exit {
    pub fn or_finding(self, found: bool) -> Self {
        if found { Self::Finding } else { self }
    }

    pub fn of(error: &Error) -> Self {
        match error {
            Error::Input(_) | Error::Undefined(_) => Self::BadInput,
            Error::Limit(_) | Error::Accuracy(_) | Error::Interrupted => Self::Refused,
        }
    }
}
