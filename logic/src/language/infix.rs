//! Parses the infix syntax. Operators, attributes and methods all become calls.

use boxproof_layout::style::Longhand;

use super::error::{Checked, Span, fault};
use super::rule::Level;
use super::syntax::{Assertion, Blame, Definition, Domain, Expr, File, Form, Parameter, check_depth};
use super::tokens::{Token, starts_name, tokenize};

const KEYWORDS: &[&str] = &[
    "and", "by", "define", "else", "forall", "if", "in", "inside", "is", "let", "not", "or", "review", "rule", "then",
];
const COMPARISONS: &[&str] = &["=", "!=", "<", "<=", ">", ">="];

/// Parses a file of definitions and rules.
pub fn file(text: &str) -> Checked<File> {
    let (mut parser, mut file) = (Parser::new(text)?, File::default());
    loop {
        let mut documentation = Vec::new();
        while let Token::Documentation(line) = *parser.peek() {
            documentation.push(line);
            parser.at += 1;
        }
        if parser.eat("define") {
            file.definitions.push(parser.definition()?);
        } else if parser.eat("rule") {
            file.assertions.push(parser.assertion(documentation.join("\n"))?);
        } else if *parser.peek() == Token::End {
            return Ok(file);
        } else {
            return parser.expected("`rule` or `define`");
        }
    }
}

/// Parses a text that is one expression.
pub fn expression(text: &str) -> Checked<Expr> {
    let mut parser = Parser::new(text)?;
    let expression = parser.expression()?;
    if *parser.peek() == Token::End { Ok(expression) } else { parser.expected("the end") }
}

struct Parser<'s> {
    tokens: Vec<(Token<'s>, Span)>,
    at: usize,
    depth: usize,
}

impl<'s> Parser<'s> {
    fn new(text: &'s str) -> Checked<Self> {
        Ok(Parser { tokens: tokenize(text)?, at: 0, depth: 0 })
    }

    fn peek(&self) -> &Token<'s> {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.at - 1].1.end
    }

    fn eat_any(&mut self, words: &[&'static str]) -> Option<&'static str> {
        let found = words.iter().copied().find(|&word| *self.peek() == Token::Word(word))?;
        self.at += 1;
        Some(found)
    }

    fn eat(&mut self, word: &'static str) -> bool {
        self.eat_any(&[word]).is_some()
    }

    fn expected<T>(&self, what: &str) -> Checked<T> {
        fault(&self.span(), format!("expected {what}"))
    }

    fn expect(&mut self, word: &'static str) -> Checked<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    fn name(&mut self) -> Checked<String> {
        match *self.peek() {
            Token::Word(word) if word.starts_with(starts_name) && !KEYWORDS.contains(&word) => {
                self.at += 1;
                Ok(word.to_owned())
            }
            _ => self.expected("a name"),
        }
    }

    fn separated<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list in parentheses, if one comes next.
    fn parenthesized<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        if !self.eat("(") || self.eat(")") {
            return Ok(Vec::new());
        }
        let items = self.separated(item)?;
        self.expect(")")?;
        Ok(items)
    }

    fn definition(&mut self) -> Checked<Definition> {
        let (name, parameters) = (self.name()?, self.parenthesized(Self::name)?);
        self.expect("=")?;
        Ok(Definition { name, parameters, body: self.expression()? })
    }

    fn assertion(&mut self, documentation: String) -> Checked<Assertion> {
        let (span, name) = (self.span(), self.name()?);
        let parameters = self.parenthesized(|parser| {
            let (span, name) = (parser.span(), parser.name()?);
            Ok(Parameter { name, span, default: parser.eat("=").then(|| parser.expression()).transpose()? })
        })?;
        self.expect(":")?;
        let level = match self.eat("level").then(|| self.eat_any(&["advice", "failure"])) {
            Some(None) => return self.expected("`advice` or `failure`"),
            Some(Some("advice")) => Level::Advice,
            _ => Level::Failure,
        };
        let domain = Domain {
            largest_font_size: self.eat("up-to-font-size").then(|| self.whole_number()).transpose()?,
            only_width: self.eat("at-width").then(|| self.whole_number()).transpose()?,
            is_spaced: self.eat("with-text-spacing"),
        };
        let wider = self.eat("wider");
        let mut variables = Vec::new();
        if self.eat("forall") {
            variables = self.separated(Self::name)?;
            self.expect(":")?;
        }
        let body = self.expression()?;
        let amount = self.clause("by", "px")?;
        let review = self.clause("review", "it needs a look")?;
        let blame = Blame { own: self.properties("blame")?, around: self.properties("blame-around")? };
        Ok(Assertion {
            wider,
            blame,
            name,
            span,
            documentation,
            parameters,
            level,
            domain,
            variables,
            body,
            amount,
            review,
        })
    }

    /// `keyword property, ...`, or nothing.
    fn properties(&mut self, keyword: &'static str) -> Checked<Vec<Longhand>> {
        if !self.eat(keyword) {
            return Ok(Vec::new());
        }
        self.separated(|parser| {
            let (span, name) = (parser.span(), parser.name()?);
            let known = || Longhand::ALL.iter().map(|longhand| longhand.name());
            match Longhand::ALL.iter().find(|longhand| longhand.name() == name) {
                Some(&longhand) => Ok(longhand),
                None => fault(&span, format!("`{name}` is not a longhand property{}", super::nearest(&name, known()))),
            }
        })
    }

    fn whole_number(&mut self) -> Checked<u32> {
        let Token::Number(number) = self.peek() else { return self.expected("a whole number") };
        let whole = number.to_i64().and_then(|whole| u32::try_from(whole).ok()).filter(|_| number.is_integer());
        let Some(whole) = whole else { return self.expected("a whole number") };
        self.at += 1;
        Ok(whole)
    }

    /// `keyword expression "words"`, where the words may be left out.
    fn clause(&mut self, keyword: &'static str, words: &str) -> Checked<Option<(Expr, String)>> {
        if !self.eat(keyword) {
            return Ok(None);
        }
        let expression = self.expression()?;
        let Token::Quoted(words) = *self.peek() else { return Ok(Some((expression, words.to_owned()))) };
        self.at += 1;
        Ok(Some((expression, words.to_owned())))
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Checked<Expr>) -> Checked<Expr> {
        self.depth += 1;
        check_depth(self.depth, &self.span())?;
        let expression = parse(self)?;
        self.depth -= 1;
        Ok(expression)
    }

    fn expression(&mut self) -> Checked<Expr> {
        self.nested(|parser| {
            let start = parser.span().start;
            let premise = parser.connective("or", |parser| parser.connective("and", Self::negation))?;
            if !parser.eat("=>") {
                return Ok(premise);
            }
            Expr::call("=>", vec![premise, parser.expression()?], parser.since(start))
        })
    }

    fn connective(&mut self, word: &'static str, operand: fn(&mut Self) -> Checked<Expr>) -> Checked<Expr> {
        let start = self.span().start;
        let mut operands = vec![operand(self)?];
        while self.eat(word) {
            operands.push(operand(self)?);
        }
        self.joined(word, operands, start)
    }

    fn joined(&self, word: &str, mut operands: Vec<Expr>, start: usize) -> Checked<Expr> {
        if operands.len() == 1 { Ok(operands.remove(0)) } else { Expr::call(word, operands, self.since(start)) }
    }

    fn negation(&mut self) -> Checked<Expr> {
        let start = self.span().start;
        if self.eat("not") {
            Expr::call("not", vec![self.nested(Self::negation)?], self.since(start))
        } else {
            self.comparison()
        }
    }

    /// Comparisons chain: `0 < x <= 9` is two of them.
    fn comparison(&mut self) -> Checked<Expr> {
        let start = self.span().start;
        let mut left = self.sum()?;
        if let Some(word) = self.eat_any(&["is", "in", "inside"]) {
            return Expr::call(word, vec![left, self.sum()?], self.since(start));
        }
        let mut links = Vec::new();
        while let Some(sign) = self.eat_any(COMPARISONS) {
            let (right, start) = (self.sum()?, left.span.start);
            let operands = vec![std::mem::replace(&mut left, right.clone()), right];
            links.push(Expr::call(sign, operands, self.since(start))?);
        }
        if links.is_empty() { Ok(left) } else { self.joined("and", links, start) }
    }

    fn sum(&mut self) -> Checked<Expr> {
        self.arithmetic(&["+", "-"], |parser| parser.arithmetic(&["*", "/"], Self::signed))
    }

    fn arithmetic(&mut self, signs: &[&'static str], operand: fn(&mut Self) -> Checked<Expr>) -> Checked<Expr> {
        let start = self.span().start;
        let mut left = operand(self)?;
        while let Some(sign) = self.eat_any(signs) {
            left = Expr::call(sign, vec![left, operand(self)?], self.since(start))?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Checked<Expr> {
        let start = self.span().start;
        if self.eat("-") {
            return Expr::call("-", vec![self.nested(Self::signed)?], self.since(start));
        }
        let mut subject = self.atom()?;
        while self.eat(".") {
            let name = self.name()?;
            let mut arguments = vec![subject];
            arguments.extend(self.parenthesized(Self::expression)?);
            if self.eat("[") {
                arguments.push(self.expression()?);
                self.expect("]")?;
            }
            subject = Expr::call(&name, arguments, self.since(start))?;
        }
        Ok(subject)
    }

    fn atom(&mut self) -> Checked<Expr> {
        let start = self.span().start;
        let form = match self.eat_any(&["(", "if", "let", "?"]) {
            Some("(") => return self.expression().and_then(|inner| self.expect(")").map(|()| inner)),
            Some("if") => {
                let test = self.expression()?;
                self.expect("then")?;
                let then = self.expression()?;
                self.expect("else")?;
                Form::Call("if".to_owned(), vec![test, then, self.expression()?])
            }
            Some("let") => {
                let bindings = self.separated(|parser| {
                    let name = parser.name()?;
                    parser.expect("=")?;
                    Ok((name, parser.expression()?))
                })?;
                self.expect(":")?;
                Form::Let(bindings, Box::new(self.expression()?))
            }
            Some(word) => Form::Name(word.to_owned()),
            None => self.leaf()?,
        };
        Expr::new(form, self.since(start))
    }

    fn leaf(&mut self) -> Checked<Form> {
        let form = match self.peek() {
            Token::Number(number) => Form::Number(number.clone()),
            Token::Selector(text) => Form::Selector((*text).to_owned()),
            Token::Word("forall") => return fault(&self.span(), "`forall` may only come first in a rule"),
            _ => {
                let name = self.name().or_else(|_| self.expected("an expression"))?;
                let is_call = *self.peek() == Token::Word("(");
                return Ok(if is_call {
                    Form::Call(name, self.parenthesized(Self::expression)?)
                } else {
                    Form::Name(name)
                });
            }
        };
        self.at += 1;
        Ok(form)
    }
}
