//! Options as the command line writes them.

use logitchain::spelling::Mention;

/// The name of the flag for an option's `key`, without its dashes.
pub fn long(key: &str) -> String {
    key.replace('_', "-")
}

pub fn spell(key: &str, mention: Mention<'_>) -> String {
    match mention {
        Mention::With(value) => format!("--{} {value}", long(key)),
        Mention::Place | Mention::Option | Mention::Switch => format!("--{}", long(key)),
    }
}
