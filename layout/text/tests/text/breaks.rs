use boxproof_text::*;

/// Takes the bars out of `marked` and checks that lines may start exactly there.
#[track_caller]
fn check(rules: BreakRules, marked: &str) {
    let mut text = marked.replace('¦', "");
    for offset in break_opportunities(&text, rules).into_iter().rev() {
        text.insert(offset, '¦');
    }
    assert_eq!(text, marked);
}

#[test]
fn ascii_follows_chromiums_own_rules() {
    for text in ["one  ¦two ¦) ¦! ", "well-¦known ¦a/b.c ¦a?¦b", "x-¦1 ¦-1 ¦(-2)", "f(x)¦[0]", "a-$b", ""] {
        check(BreakRules::default(), text);
    }
}

#[test]
fn other_text_follows_unicode() {
    for text in ["a\u{a0}b ¦well¦—¦known", "日¦本¦語、¦テ¦ス¦ト。", "a\u{200b}¦b", "a\u{ad}¦b", "é/¦é ¦-é"]
    {
        check(BreakRules::default(), text);
    }
}

#[test]
fn properties_change_the_breaks() {
    let normal = BreakRules::default();
    check(BreakRules { soft_hyphens: false, ..normal }, "a\u{ad}b");
    check(BreakRules { word_break: WordBreak::BreakAll, ..normal }, "a¦b,¦c¦-$d");
    check(BreakRules { word_break: WordBreak::KeepAll, ..normal }, "한국어 ¦단어");
    check(BreakRules { strictness: Strictness::Anywhere, ..normal }, "a¦,¦e\u{301}¦)");
}

#[test]
fn capitals_start_words() {
    assert_eq!(capitalize("it's a.b foo-bar (x) 3rd éa", None), "It's A.B Foo-Bar (X) 3rd Éa");
    assert_eq!(capitalize("ding on", Some('n')), "ding On");
}
