//! What several test modules share.

use std::path::PathBuf;

use logitchain::number::parse_exact;
use logitchain::{Precision, Real};
use serde_json::Value;

/// What one run of the command line gave.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `logitchain` from the project's root with the words of `line`, and `input` on standard input.
pub fn run_on(line: &str, input: &str) -> Run {
    run_words(line.split_whitespace(), input)
}

/// The same with `words` that may hold spaces.
pub fn run_words(words: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>, input: &str) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_logitchain"));
    let output = command.args(words).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(line: &str) -> Run {
    run_on(line, "")
}

impl Run {
    /// Standard output as JSON, after exit code 0.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, 0, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Asserts the exit `code`, and that the error holds each of `words`.
    #[track_caller]
    pub fn fails(&self, code: i32, words: &[&str]) {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        words.iter().for_each(|word| assert!(self.stderr.contains(word), "`{word}` is not in: {}", self.stderr));
    }
}

/// A number of a JSON result, which may be a string such as `"2e-399"`, to 60 digits.
#[track_caller]
pub fn real(value: &Value) -> Real {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    Precision::Digits(60).real(&parse_exact(&text).unwrap())
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and gives its path as a word for [`run`].
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name).display().to_string()
    }
}
