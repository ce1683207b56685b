//! Finds the addresses in CSS. Whatever needs to know what a style sheet loads asks here.

use cssparser::{Delimiter, ParseError, Parser, SourcePosition, Token};
use std::ops::Range;

pub struct Address {
    /// With CSS's escapes undone.
    pub url: String,
    /// Where it stands, inside its quotes or its `url()`.
    pub bytes: Range<usize>,
    pub is_quoted: bool,
    /// The `@import` that it belongs to, if one does.
    pub import: Option<Import>,
}

pub struct Import {
    /// The whole statement, with its semicolon.
    pub bytes: Range<usize>,
    /// What has the effect of its conditions on the imported rules, such as `@media print`. The
    /// outermost comes first.
    pub wrappers: Vec<String>,
    /// Browsers ignore an `@import` that follows a rule.
    pub follows_rule: bool,
}

type Parsed<T> = Result<T, ParseError<()>>;

/// Every address in a style sheet or a `style` attribute, in order.
pub fn addresses(css: &str) -> Vec<Address> {
    let mut found = Vec::new();
    let mut parser = Parser::new(css);
    let mut follows_rule = false;
    while let Some((token, start)) = next_token(&mut parser) {
        match token {
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("import") => {
                found.extend(import(&mut parser, start, follows_rule));
            }
            _ => {
                follows_rule |= token == Token::CurlyBracketBlock;
                add_addresses(&mut parser, &token, start, false, &mut found);
            }
        }
    }
    found
}

/// The next token that is neither a space nor a comment, and where it starts.
fn next_token<'i>(parser: &mut Parser<'i>) -> Option<(Token<'i>, SourcePosition)> {
    parser.skip_whitespace();
    let start = parser.position();
    Some((parser.next().ok()?.clone(), start))
}

/// Adds the address that `token` is, or those in the block that it opens.
fn add_addresses(
    parser: &mut Parser<'_>,
    token: &Token<'_>,
    start: SourcePosition,
    strings_are_addresses: bool,
    found: &mut Vec<Address>,
) {
    match token {
        Token::UnquotedUrl(url) => found.push(address(parser, url, start, false)),
        Token::QuotedString(url) if strings_are_addresses => {
            found.push(address(parser, url, start, true));
        }
        Token::Function(name) => {
            let takers = ["url", "image-set", "-webkit-image-set"];
            let takes_addresses = takers.iter().any(|taker| name.eq_ignore_ascii_case(taker));
            add_those_in_block(parser, takes_addresses, found);
        }
        Token::CurlyBracketBlock | Token::ParenthesisBlock | Token::SquareBracketBlock => {
            add_those_in_block(parser, false, found);
        }
        _ => {}
    }
}

fn add_those_in_block(
    parser: &mut Parser<'_>,
    strings_are_addresses: bool,
    found: &mut Vec<Address>,
) {
    // The parser refuses a block that is nested too deeply, and then skips it.
    let _: Parsed<()> = parser.parse_nested_block(|inner| {
        while let Some((token, start)) = next_token(inner) {
            add_addresses(inner, &token, start, strings_are_addresses, found);
        }
        Ok(())
    });
}

/// The address in the string or the `url()` that the parser has just read from `start`.
fn address(parser: &Parser<'_>, url: &str, start: SourcePosition, is_quoted: bool) -> Address {
    let typed = parser.slice_from(start);
    let (opening, closing) = match typed.find('(') {
        Some(bracket) if !is_quoted => (&typed[..=bracket], ")"),
        _ => (&typed[..1], &typed[..1]),
    };
    let rest = typed[opening.len()..].trim_ascii_start();
    let inside = rest.strip_suffix(closing).unwrap_or(rest).trim_ascii_end();
    let offset = start.byte_index() + typed.len() - rest.len();
    Address {
        url: url.trim_ascii().into(),
        bytes: offset..offset + inside.len(),
        is_quoted,
        import: None,
    }
}

/// Reads the rest of an `@import` that begins at `start`.
fn import(parser: &mut Parser<'_>, start: SourcePosition, follows_rule: bool) -> Option<Address> {
    let statement = parser.parse_until_after(Delimiter::Semicolon, address_and_wrappers);
    let (mut address, wrappers) = statement.ok()?;
    address.import = Some(Import {
        bytes: start.byte_index()..parser.position().byte_index(),
        wrappers,
        follows_rule,
    });
    Some(address)
}

/// Reads `"a.css" layer(base) supports(display: grid) print`, of which only the first is needed.
fn address_and_wrappers(parser: &mut Parser<'_>) -> Parsed<(Address, Vec<String>)> {
    let mut found = Vec::new();
    if let Some((token, start)) = next_token(parser) {
        add_addresses(parser, &token, start, true, &mut found);
    }
    let address = found.pop().ok_or_else(ParseError::unexpected_token)?;
    let mut layer = parser.try_parse(|p| argument_of(p, "layer")).ok();
    if parser
        .try_parse(|p| p.expect_ident_matching("layer"))
        .is_ok()
    {
        layer = Some("");
    }
    let supports = parser.try_parse(|p| argument_of(p, "supports")).ok();
    let media = Some(remainder(parser)).filter(|media| !media.is_empty());

    // A layer is declared only if the other conditions hold, so it stands innermost.
    let mut wrappers = Vec::new();
    wrappers.extend(supports.map(|test| format!("@supports ({test})")));
    wrappers.extend(media.map(|query| format!("@media {query}")));
    wrappers.extend(layer.map(|name| format!("@layer {name}")));
    Ok((address, wrappers))
}

fn argument_of<'i>(parser: &mut Parser<'i>, function: &str) -> Parsed<&'i str> {
    parser.expect_function_matching(function)?;
    parser.parse_nested_block(|inner| Ok(remainder(inner)))
}

/// The text from the next token to the end of the parser's block or statement.
fn remainder<'i>(parser: &mut Parser<'i>) -> &'i str {
    parser.skip_whitespace();
    let start = parser.position();
    while parser.next().is_ok() {}
    parser.slice_from(start).trim_ascii_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_what_a_browser_would_load() {
        let cases: [(&str, &[(&str, &str)]); 7] = [
            ("a { b: url( x.png ) }", &[("x.png", "x.png")]),
            ("b: URL('x (1).png')", &[("x (1).png", "x (1).png")]),
            (r"b: url(x\ y.png)", &[("x y.png", r"x\ y.png")]),
            ("/* url(old.png) */ a { content: 'url(no.png)' }", &[]),
            (
                "b: image-set('x' type('a/b'), url(y) 2x)",
                &[("x", "x"), ("y", "y")],
            ),
            (
                "@import 'a;b'; @import url(c)",
                &[("a;b", "a;b"), ("c", "c")],
            ),
            ("@import; @media print { a { b: url(\"é", &[("é", "é")]),
        ];
        for (css, expected) in cases {
            let found = addresses(css);
            let found: Vec<_> = found
                .iter()
                .map(|one| (&*one.url, &css[one.bytes.clone()]))
                .collect();
            assert_eq!(found, expected, "{css}");
        }
        assert!(addresses(&"(".repeat(100_000)).is_empty());
    }

    #[test]
    fn each_condition_of_an_import_has_its_wrapper() {
        let cases: [(&str, &[&str]); 4] = [
            ("/* none */", &[]),
            ("layer", &["@layer "]),
            (
                "screen and (width > 9px)",
                &["@media screen and (width > 9px)"],
            ),
            (
                "layer(a.b) supports(not (x: y)) print",
                &["@supports (not (x: y))", "@media print", "@layer a.b"],
            ),
        ];
        for (conditions, expected) in cases {
            let statement = format!("@import url('a.css') {conditions};");
            let import = addresses(&format!("{statement} a {{}}"))
                .remove(0)
                .import
                .unwrap();
            assert_eq!(import.wrappers, expected);
            assert_eq!(import.bytes, 0..statement.len());
        }
    }
}
