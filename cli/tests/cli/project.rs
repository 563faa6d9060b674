//! `boxproof check` on a project: its settings, its baseline and its many pages.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::{FINE, Sandbox, WIDE};

const SMALL: &str = "<!doctype html><p style='font-size: 12px'>Small</p>";

#[test]
fn settings_count_however_they_are_saved_and_flags_override_them() {
    for (page, settings, flags, status) in [
        (WIDE, "width = '700..900'", "", 0),
        (WIDE, "\u{feff}width = 800\r\nfont-size = 16\r\n", "", 0),
        (WIDE, "width = 800", "--width 400", 1),
        (WIDE, "width = 800", "--no-config", 1),
        (WIDE, "[[ignore]]\nselector = 'nav'", "", 0),
        (WIDE, "[[ignore]]\nrule = 'reflow'\nselector = 'nav'", "", 1),
        (WIDE, "[levels]\nreflow = 'off'\nno-horizontal-scroll = 'advice'", "", 0),
        (WIDE, "levels.reflow = 'off'", "--rules reflow", 1),
        (SMALL, "rules = ['text-size']", "", 0),
        (SMALL, "levels.text-size = 'failure'", "", 1),
        (SMALL, "levels.text-size = 'failure'\nset.text-size.minimum = 12", "", 0),
        (FINE, "assert = ['own.vl']", "", 1),
    ] {
        let site = Sandbox::new(&[("a.html", page), ("boxproof.toml", settings), ("own.vl", "rule never: false")]);
        let run = site.run(&format!("check a.html {flags}"));
        assert_eq!(run.status, status, "{settings} {flags}: {}", run.errors);
    }
}

#[test]
fn a_mistake_in_the_settings_is_named() {
    for (settings, message) in [
        ("\nwidht = 3", "boxproof.toml:2: unknown field `widht`"),
        ("font_size = 3", "did you mean `font-size`?"),
        ("levels.contrast = 'advise'", "did you mean `advice`?"),
        ("[[ignore]]\nrule = 'contrats'\nselector = 'p'", "did you mean `contrast`?"),
        ("width = '9..1'", "boxproof.toml: width = 9..1: the lesser end"),
        ("format = 2", "only `format = 1`"),
        ("baseline = 'gone.json'", "cannot read gone.json"),
    ] {
        let run = Sandbox::new(&[("a.html", FINE), ("boxproof.toml", settings)]).run("check a.html");
        assert!(run.status == 2 && run.errors.contains(message), "{settings}: {}", run.errors);
    }
}

#[test]
fn settings_and_assertions_may_have_any_line_ends_but_a_legacy_encoding_is_named() {
    let settings = "# Réglages\nassert = ['own.vl']\nrules = ['none']\n";
    let rules = "# Règles\n## Assez haut.\nrule tall:\n  forall b: b in $(.café) => b.height > 99\n";
    let run = |name: &str, bytes: &[u8]| {
        let page = "<!doctype html><meta charset=utf-8><p class=café>Thé";
        let site = Sandbox::new(&[("a.html", page), ("boxproof.toml", settings), ("own.vl", rules)]);
        std::fs::write(site.0.path().join(name), bytes).unwrap();
        let run = site.run("check a.html");
        (run.status, run.output, run.errors)
    };
    for (name, text) in [("boxproof.toml", settings), ("own.vl", rules)] {
        assert_eq!(run(name, text.as_bytes()).0, 1);
        for text in [text.to_owned(), format!("{text}a mistake\n")] {
            for end in ["\r", "\r\n"] {
                assert_eq!(run(name, text.replace('\n', end).as_bytes()), run(name, text.as_bytes()), "{name} {end:?}");
            }
        }
        let message = format!("error: {name}:2:4: this is not valid UTF-8: save the file as UTF-8\n");
        assert_eq!(run(name, &encoding_rs::WINDOWS_1252.encode(&format!("\r{text}")).0), (2, String::new(), message));
    }
}

#[test]
fn a_baseline_survives_other_edits_and_lets_new_failures_through() {
    let site = Sandbox::new(&[("a.html", WIDE), ("b.html", WIDE)]);
    let edit = |text: String| std::fs::write(site.0.path().join("a.html"), text).unwrap();
    for page in ["a.html", "b.html"] {
        assert_eq!(site.run(&format!("check {page} --baseline known.json --update-baseline")).status, 0);
    }
    edit(WIDE.replace("<nav", "<h1>New</h1>\n\n<nav>Other</nav><nav"));
    let run = site.run("check . --baseline known.json --format json");
    assert_eq!((run.status, run.verdicts()[0].as_str()), (0, "no-horizontal-scroll violated"));
    edit(format!("{WIDE}<nav style='width: 700px'>Again</nav>"));
    assert_eq!(site.run("check a.html --baseline known.json").status, 1);
}

#[test]
fn a_selector_must_match_on_some_page() {
    let site = Sandbox::new(&[
        ("a.html", FINE),
        ("b.html", WIDE),
        ("own.vl", "rule tall: forall b: b in $(nav) => b.height > 1"),
    ]);
    let alone = site.run("check a.html --assert own.vl");
    assert!(alone.status == 3 && alone.output.contains("no element matches `nav`"), "{}", alone.output);
    assert_eq!(site.run("check a.html b.html --assert own.vl").status, 0);
    assert_eq!(site.run("check a.html --set button-size.selector=.byu").status, 3);
}

#[test]
fn a_site_has_a_root_and_a_shared_finding_is_shown_once() {
    let page = "<!doctype html><link rel=stylesheet href=/css/main.css><nav>Menu</nav>";
    let site = Sandbox::new(&[
        ("site/a.html", page),
        ("site/b/c.html", page),
        ("site/css/main.css", "\nnav { width: 700px }"),
    ]);
    let output = site.run("check site --rules reflow").output.replace('\\', "/");
    assert_eq!(output.matches("see `width: 700px` at site/css/main.css:2").count(), 1, "{output}");
    assert!(output.contains("also on 1 other page: site/b/c.html") && output.contains("1 failure,"), "{output}");
    assert_eq!(site.run("check site/**/*.html --root site").status, 1);
}

#[test]
fn shards_part_the_pages() {
    let site = Sandbox::new(&[("a.html", FINE), ("b.html", WIDE), ("c.html", FINE)]);
    let status = |shard| site.run(&format!("check *.html --shard {shard}")).status;
    assert_eq!(["1/2", "2/2", "4/4", "3/2", "0/1"].map(status), [0, 1, 0, 2, 2]);
}

#[test]
fn watching_checks_again_after_an_edit() {
    let site = Sandbox::new(&[("a.html", FINE)]);
    let mut command = site.command("check a.html --rules reflow --format json --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (output, (sender, reports)) = (BufReader::new(child.stdout.take().unwrap()), std::sync::mpsc::channel());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let next = || reports.recv_timeout(std::time::Duration::from_secs(60));
    let first = next();
    std::fs::write(site.0.path().join("next"), WIDE).unwrap();
    std::fs::rename(site.0.path().join("next"), site.0.path().join("a.html")).unwrap();
    let second = next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().contains("proved") && second.unwrap().contains("violated"));
}

#[test]
fn a_file_past_the_limit_is_refused_and_not_cut_short() {
    let rules = format!("rule early: true{}rule late: false", " ".repeat(64 << 20));
    let run = Sandbox::new(&[("a.html", FINE), ("own.vl", &rules)]).run("check a.html --assert own.vl");
    assert!(run.status == 2 && run.errors.contains("own.vl: it is larger than 64 MiB"), "{}", run.errors);
}

#[test]
fn a_page_with_nothing_in_it_gets_a_warning() {
    let site = Sandbox::new(&[("a.html", ""), ("b.html", FINE)]);
    assert_eq!(site.run("check a.html b.html").errors, "warning: a.html: the page is empty\n");
}
