//! `boxproof.toml`: the settings of a project, which flags override.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use boxproof_logic::nearest;
use serde::Deserialize;

/// The file that is read from the current folder unless another is named.
pub const USUAL_NAME: &str = "boxproof.toml";

/// The contents of the file. Its paths are resolved against its folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[serde(skip)]
    pub name: String,
    format: Option<u32>,
    pub width: Option<Scalar>,
    pub height: Option<Scalar>,
    pub font_size: Option<Scalar>,
    pub scrollbar: Option<Vec<Scalar>>,
    pub vary: Vec<Scalar>,
    pub rules: Vec<String>,
    pub assert: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub fonts: Option<PathBuf>,
    pub root: Option<PathBuf>,
    /// By rule, and then by parameter.
    pub set: BTreeMap<String, BTreeMap<String, Scalar>>,
    pub levels: BTreeMap<String, Severity>,
    pub ignore: Vec<Ignore>,
}

/// A value that may be written with or without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a string")]
pub enum Scalar {
    Number(f64),
    Text(String),
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Scalar::Number(number) => number.fmt(f),
            Scalar::Text(text) => text.fmt(f),
        }
    }
}

/// What a rule's findings count as.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Failure,
    Advice,
    Off,
}

/// Elements whose findings are left out, for one rule or for all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub rule: Option<String>,
    pub selector: String,
}

impl Config {
    /// Reads a file.
    pub fn read(path: &Path) -> anyhow::Result<Config> {
        let name = path.display().to_string();
        let text = crate::load::read_text(path)?;
        let mut config: Config = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            anyhow!("{name}:{line}: {}{}", error.message(), suggestion(error.message()))
        })?;
        ensure!(config.format.is_none_or(|format| format == 1), "{name}: this boxproof reads only `format = 1`");
        let folder = path.parent().unwrap_or(Path::new(""));
        let paths = config.assert.iter_mut().chain(&mut config.baseline).chain(&mut config.fonts);
        paths.chain(&mut config.root).for_each(|path| *path = folder.join(&path));
        Ok(Config { name, ..config })
    }

    /// The value of a key, read as its flag is.
    pub fn parse<T>(&self, key: &str, value: &Scalar, parse: fn(&str) -> Result<T, String>) -> anyhow::Result<T> {
        parse(&value.to_string()).map_err(anyhow::Error::msg).with_context(|| format!("{}: {key} = {value}", self.name))
    }
}

/// The nearest name for serde's "unknown field `a`, expected one of `b`, `c`", or for its unknown variant.
fn suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| message.starts_with("unknown "));
    unknown.map(|name| nearest(&name.to_lowercase(), quoted)).unwrap_or_default()
}
