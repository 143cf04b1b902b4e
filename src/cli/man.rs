//! `logitchain man`

use std::path::{Path, PathBuf};

use clap_mangen::Man;
use logitchain::Result;
use logitchain::format::{make_folder, write_file};

use super::Exit;

/// The manual pages, in roff
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain man -o ~/.local/share/man/man1")]
pub struct Args {
    /// Write a page for each command into this folder [default: the main page on standard output]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, program: clap::Command) -> Result<Exit> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let write = |page: &Man, path: &Path| write_file(path, |out| Ok(page.render(out)?));
        let Some(folder) = self.output else { return write(&Man::new(program), Path::new("-")).map(|()| Exit::Done) };
        make_folder(&folder)?;
        for page in program.get_subcommands().chain([&program]).cloned().map(Man::new) {
            write(&page, &folder.join(page.get_filename()))?;
        }
        Ok(Exit::Done)
    }
}
