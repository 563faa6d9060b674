//! A fontconfig file that gives a browser the model's fonts: unhinted, with Liberation for the generic families.

use std::fmt::Write;
use std::io;
use std::path::Path;
use std::process::Command;

use super::Settings;

pub(super) const SERIF: &str = "Liberation Serif";
pub(super) const SANS: &str = "Liberation Sans";
pub(super) const MONO: &str = "Liberation Mono";

const STAND_INS: [(&str, &[&str]); 3] = [
    (SERIF, &["serif", "cursive", "fantasy", "Times", "Times New Roman", "Tinos"]),
    (SANS, &["sans-serif", "sans", "system-ui", "Arial", "Arimo", "Helvetica"]),
    (MONO, &["monospace", "Courier", "Courier New", "Cousine"]),
];

const UNHINTED: &str = r#"<edit name="hinting"><bool>false</bool></edit>
<edit name="autohint"><bool>false</bool></edit><edit name="hintstyle"><const>hintnone</const></edit>"#;

/// Writes the file into `folder`, and points `command` at it. Browsers that do not use fontconfig ignore it.
pub(super) fn configure(command: &mut Command, folder: &Path, settings: &Settings) -> io::Result<()> {
    let mut xml = String::from("<?xml version=\"1.0\"?>\n<fontconfig>\n");
    for (family, names) in STAND_INS {
        for name in names {
            let _ = writeln!(
                xml,
                r#"<match><test name="family"><string>{name}</string></test>
<edit name="family" mode="assign" binding="same"><string>{family}</string></edit></match>"#
            );
        }
    }
    // Chromium takes `system-ui` to be whatever fontconfig gives for a family that it does not have.
    let _ = writeln!(xml, r#"<match><edit name="family" mode="append_last"><string>{SANS}</string></edit></match>"#);
    xml += &match &settings.fonts {
        Some(fonts) => {
            let (fonts, cache) = (escaped(&std::path::absolute(fonts)?), escaped(&folder.join("font-cache")));
            format!("<dir>{fonts}</dir><cachedir>{cache}</cachedir>\n")
        }
        // A relative name is looked up in the system's configuration folder.
        None => "<include ignore_missing=\"yes\">fonts.conf</include>\n".to_owned(),
    };
    let _ = writeln!(xml, "<match>{UNHINTED}</match>\n<match target=\"font\">{UNHINTED}</match>\n</fontconfig>");
    let file = folder.join("fontconfig.xml");
    command.env("FONTCONFIG_FILE", &file);
    std::fs::write(file, xml)
}

fn escaped(path: &Path) -> String {
    path.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
