//! The program's own help, which lists the commands by use.

use clap::Command;

/// A command that no group names goes under the last.
const GROUPS: [(&str, &[&str]); 7] = [
    (
        "Analyse a game or a chain",
        &["analyze", "stationary", "landscape", "passage", "spectrum", "fixation", "compare"],
    ),
    ("Check a bound", &["check", "hunt", "claims", "bounds", "quantities"]),
    ("Test your own code (stationary and curve take --expect too)", &["matrix", "simulate"]),
    ("Export curves and tables", &["curve", "sweep", "reproduce"]),
    ("Solve a game", &["equilibria", "learn"]),
    ("Make and convert games", &["generate", "convert"]),
    ("Other commands", &[]),
];

const LINE: usize = 100;

/// `text` in lines that each start at the column `indent`, without the spaces before the first.
fn wrapped(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if indent + line.chars().count() + word.chars().count() < LINE => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join(&format!("\n{:indent$}", ""))
}

/// clap has one heading for all commands, so the list is written into the template.
pub fn grouped(program: Command) -> Command {
    let style = program.get_styles();
    let (header, literal) = (style.get_header(), style.get_literal());
    let width = program.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let is_grouped = |name: &&str| GROUPS.iter().any(|(_, names)| names.contains(name));
    let others: Vec<&str> = program.get_subcommands().map(Command::get_name).filter(|name| !is_grouped(name)).collect();
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{header}{title}:{header:#}\n");
        for command in
            if names.is_empty() { &others } else { names }.iter().filter_map(|name| program.find_subcommand(name))
        {
            let about = wrapped(&command.get_about().map(ToString::to_string).unwrap_or_default(), width + 4);
            list += &format!("  {literal}{:width$}{literal:#}  {about}\n", command.get_name());
        }
        list += "\n";
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    program.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
}
