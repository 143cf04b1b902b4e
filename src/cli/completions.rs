//! `logitchain completions`

use std::path::Path;

use clap_complete::Shell;
use logitchain::Result;
use logitchain::format::write_file;

use super::Exit;

/// A script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  mkdir -p ~/.local/share/bash-completion/completions
  logitchain completions bash \\
    > ~/.local/share/bash-completion/completions/logitchain")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, mut program: clap::Command) -> Result<Exit> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, env!("CARGO_BIN_NAME"), &mut script);
        write_file(Path::new("-"), |out| Ok(out.write_all(&script)?))?;
        Ok(Exit::Done)
    }
}
