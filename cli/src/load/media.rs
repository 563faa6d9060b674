//! `--media`: the values of discrete media features, one or all.

use boxproof_layout::style::MEDIA_FEATURES;

use super::Browser;

const ANY: &str = "any";

fn values(name: &str) -> Option<&'static [&'static str]> {
    MEDIA_FEATURES.iter().find(|(known, _)| *known == name).map(|&(_, values)| values)
}

pub fn feature(text: &str) -> Result<(String, String), String> {
    let text = text.to_ascii_lowercase();
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, such as prefers-color-scheme=dark")?;
    let names = || MEDIA_FEATURES.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
    let known = values(name).ok_or_else(|| format!("the features are {}", names()))?;
    match value == ANY || known.contains(&value) {
        true => Ok((name.to_owned(), value.to_owned())),
        false => Err(format!("the values of {name} are {} and {ANY}", known.join(", "))),
    }
}

impl Browser {
    /// One browser for each combination of the features that are `any`, with the words that tell it from the others.
    pub fn variants(&self) -> Vec<(String, Browser)> {
        let mut variants = vec![(String::new(), self.clone())];
        for (index, (name, _)) in self.media.iter().enumerate().filter(|(_, (_, value))| value == ANY) {
            let with = |(label, browser): &(String, Browser), value: &str| {
                let mut browser = browser.clone();
                browser.media[index].1 = value.to_owned();
                (format!("{label} ({name}={value})"), browser)
            };
            let all = values(name).unwrap_or_default();
            variants = variants.iter().flat_map(|variant| all.iter().map(|value| with(variant, value))).collect();
        }
        variants
    }
}
