//! A temporary folder to run the binary in.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const FINE: &str = "<!doctype html><p>Fine</p>";
pub const WIDE: &str = "<!doctype html><body style='margin: 0'>\n<nav style='width: 700px'>Wide</nav>";

pub struct Sandbox(pub TempDir);

pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("no JSON: {}", self.errors))
    }

    /// Each rule of the first page with its verdict.
    pub fn verdicts(&self) -> Vec<String> {
        let describe = |result: &Value| format!("{} {}", result["rule"], result["verdict"]).replace('"', "");
        self.json()["pages"][0]["results"].as_array().unwrap().iter().map(describe).collect()
    }
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Sandbox(folder)
    }

    /// The binary in this folder, with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_boxproof"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Runs the binary with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        // Without the environment there is no proxy between the binary and a test's own server.
        Run::of(self.command(arguments).env_clear())
    }

    /// The same, with the environment that a browser needs.
    pub fn run_with_browser(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments).env("NO_PROXY", "127.0.0.1"))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let done = command.output().unwrap();
        let [output, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: done.status.code().unwrap(), output, errors }
    }
}
