//! Each interface on a small and a large input.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Context;
use boxproof_benches::{Alteration, article, grid_model, load};
use boxproof_conformance::xbi::Model;
use boxproof_logic::{Checker, Options, Program, Rule};

use crate::subject::{Subject, measure};
use crate::{heading, median, row};

/// How large each input is, in sections of an article.
const SIZES: [usize; 2] = [4, 100];

/// A chain of maxima in one variable that can never be below its start.
fn chain(length: usize) -> String {
    let link = |index| {
        format!(
            "(define-fun y{} () Real (let ((x (+ (- w) {}))) (ite (< x y{index}) (+ y{index} 1) x)))\n",
            index + 1,
            7 * index
        )
    };
    let links: String = (0..length).map(link).collect();
    format!(
        "(set-logic QF_LRA)(declare-const w Real)(assert (<= 320 w 1920))(define-fun y0 () Real 0)\n{links}(assert (< y{length} 0))(check-sat)"
    )
}

pub fn table(subject: &Subject) -> anyhow::Result<()> {
    let line = |name: &str, time: &dyn Fn(usize) -> anyhow::Result<f64>| {
        let [small, large] = SIZES.map(|size| time(size).map(|seconds| format!("{:.0} ms", seconds * 1e3)));
        row(&[name.to_owned(), small?, large?]);
        anyhow::Ok(())
    };
    let of_page = |verb: &str, flags: &str| {
        let time = |size| {
            Ok(measure(&mut subject.command(verb, &subject.write("page.html", &article(size))?, flags))?.seconds)
        };
        line(&format!("`{verb} {flags}`"), &time)
    };
    heading(&["Interface", "Small", "25 times as large"]);
    let rules: Vec<_> = Rule::built_in().into_iter().filter(Rule::is_default).collect();
    rules.iter().try_for_each(|rule| of_page("check", &format!("--rules {}", rule.name())))?;
    ["text", "json", "sarif", "junit", "html"].iter().try_for_each(|it| of_page("check", &format!("--format {it}")))?;
    ["json", "svg"].iter().try_for_each(|format| of_page("layout", &format!("--format {format}")))?;
    line("`smt`", &|size| {
        Ok(measure(&mut subject.command("smt", &subject.write("chain.smt2", &chain(20 * size))?, ""))?.seconds)
    })?;
    line("`compare`", &|size| {
        let sides: [(&str, Alteration); 2] = [("a", |_, _| {}), ("b", |number, cell| cell.visible = number % 97 != 0)];
        for (name, alter) in sides {
            std::fs::create_dir_all(subject.path(name))?;
            Model { format: 1, folder: subject.path(name), ..grid_model(100 * size, 20, alter) }.save()?;
        }
        Ok(measure(subject.command("compare", &subject.path("a"), "").arg(subject.path("b")))?.seconds)
    })?;
    line("The library: load and check", &|size| {
        let (html, started) = (article(size), Instant::now());
        Checker::new(Program::compile(&rules)?, Options::default())?.check(&load(&html));
        Ok(started.elapsed().as_secs_f64())
    })
}

/// The time from a one-line edit to the last line of the new report.
pub fn watch(subject: &Subject) -> anyhow::Result<()> {
    let html = article(SIZES[0]);
    let page = subject.write("watched.html", &html)?;
    let mut child = subject.command("check", &page, "--watch").stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("the output is piped")?).lines().map_while(Result::ok);
    let mut verdict =
        || lines.find(|line| line.contains(" px wide, ") && line.contains(" unknown, ")).context("the watch ended");
    let delays = verdict().and_then(|_| {
        let edit = |width: u64| {
            std::thread::sleep(Duration::from_millis(100 + 17 * width));
            let started = Instant::now();
            std::fs::write(&page, format!("{html}<p style='width: {width}em'>Edited"))?;
            verdict().map(|_| started.elapsed().as_secs_f64())
        };
        (10..19).map(edit).collect::<anyhow::Result<Vec<_>>>()
    });
    child.kill().and_then(|()| child.wait())?;
    println!("`--watch`: a new verdict {:.0} ms after an edit, at the median.", median(delays?) * 1e3);
    Ok(())
}
