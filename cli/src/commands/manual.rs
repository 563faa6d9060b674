//! `boxproof completions` and `boxproof man`: what a shell and `man` need, from the definition of the flags.

use clap::CommandFactory;

use crate::output::emit;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// The command to describe [default: boxproof itself]
    command: Option<String>,
}

pub fn completions(arguments: &Completions) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Arguments::command(), "boxproof", &mut script);
    emit(None, &String::from_utf8(script)?).map(|()| Status::Success)
}

pub fn man(arguments: &Man) -> anyhow::Result<Status> {
    let mut command = crate::Arguments::command();
    command.build();
    if let Some(name) = &arguments.command {
        let hint = boxproof_logic::nearest(name, command.get_subcommands().map(clap::Command::get_name));
        let found = command.find_subcommand(name).cloned();
        command = found.ok_or_else(|| anyhow::anyhow!("there is no command named `{name}`{hint}"))?;
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    emit(None, &String::from_utf8(page)?).map(|()| Status::Success)
}
