//! Each row is a README, an edit to its page, and the README that results.

use crate::book::adopt::sync::sync;
use crate::book::load::{self, Project, Request};
use crate::book::plan;
use crate::book::workers::Workers;
use std::fs;

/// Builds `readme`, makes each edit in the article, and syncs it with the README as it is `now`.
/// Gives the README that results, or else the first refusal.
fn synced(readme: &str, edits: &[[&str; 2]], now: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("README.md");
    fs::write(&file, readme).unwrap();
    let request = Request {
        path: Some(file.clone()),
        ..Request::default()
    };
    let (project, workers) = (Project::open(&request).unwrap(), Workers::default());
    let plan_of = |inputs| plan::pages(inputs, &mut plan::Cache::default(), &workers).unwrap();

    let inputs = load::load(&project, &mut load::Cache::default(), &workers).unwrap();
    let mut page = plan_of(&inputs).pages[0].html.clone();
    for [old, new] in edits {
        let end = page.rfind("</main>").unwrap();
        let record = page[..end].rfind("<!-- rb:").unwrap();
        let Some(at) = page[..record].rfind(old) else {
            panic!(
                "no {old:?} in {}",
                &page[page.find("<main").unwrap()..record]
            );
        };
        page.replace_range(at..at + old.len(), new);
    }
    fs::write(folder.path().join("index.html"), page).unwrap();
    fs::write(&file, now).unwrap();

    let synced = sync(&project, true, &workers).unwrap();
    let refusals = [synced.refusals, plan_of(&synced.inputs).refusals].concat();
    match refusals.first() {
        Some(refusal) => Err(format!("{} {:?}", refusal.message, refusal.details)),
        None => Ok(synced.inputs.pages[0].markdown.saved.text.clone()),
    }
}

/// Tries every row with either line end, and once more as if a kill had kept the page unwritten.
#[track_caller]
fn assert_carried(rows: &[(&str, &[[&str; 2]], &str)]) {
    let mut failures = Vec::new();
    for (readme, edits, expected) in rows {
        let crlf = |text: &str| text.replace('\n', "\r\n");
        for [readme, now, expected] in [
            [readme, readme, expected].map(|text| text.to_string()),
            [readme, expected, expected].map(|text| text.to_string()),
            [readme, readme, expected].map(|text| crlf(text)),
        ] {
            let result = synced(&readme, edits, &now);
            if result.as_ref() != Ok(&expected) {
                failures.push(format!("{now:?} with {edits:?}\n  gave {result:?}"));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
#[rustfmt::skip]
fn words_and_marks() {
    assert_carried(&[
        ("See the[docs](#).\n", &[["the<a", "the <a"]], "See the [docs](#).\n"),
        ("See *it* .\n", &[["</em> .", "</em>."]], "See *it*.\n"),
        ("So x holds.\n", &[[" x ", " 2 * 3 &lt; 7 | 8 "]], "So 2 * 3 < 7 | 8 holds.\n"),
        ("Mind this.\n", &[["this", "*all* &lt;it>"]], "Mind \\*all\\* \\<it>.\n"),
        ("Mind this.\n", &[["this", "<strong>this</strong>"]], "Mind **this**.\n"),
        ("Mind __this__.\n", &[["<strong>this</strong>", "this"]], "Mind this.\n"),
        ("Run `lx` now.\n", &[["lx", "ls"]], "Run `ls` now.\n"),
        ("a &amp; :smile: odd\n", &[["odd", "end"]], "a &amp; :smile: end\n"),
        ("one two\nthree four\n", &[["two\nthree ", ""]], "one\nfour\n"),
        ("> One\\\n> two\n", &[["<br>", ""]], "> One\n> two\n"),
        ("One<br>two\n", &[["<br>", " "]], "One two\n"),
        ("If $x^2$ holsd.\n", &[["holsd", "holds"]], "If $x^2$ holds.\n"),
        ("- [ ] Pay\n", &[["Pay", "Pray"]], "- [ ] Pray\n"),
        ("- [ ] Pay\n", &[["<input", "<input checked"]], "- [x] Pay\n"),
        ("Old[^1]\n\n[^1]: A nite.\n", &[["Old", "New"], ["nite", "note"]], "New[^1]\n\n[^1]: A note.\n"),
        ("<p align=\"center\">A tipo</p>\n", &[["tipo", "*typo*"]], "<p align=\"center\">A *typo*</p>\n"),
        ("Some <!-- why --> words\n", &[["Some  words", "Words"]], "Words<!-- why -->\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn addresses() {
    let link = "See [it](https://a.example/x).\n";
    let bare = "See <https://a.example/x>.\n";
    assert_carried(&[
        (link, &[["/x", "/Küche"]], "See [it](https://a.example/Küche).\n"),
        (link, &[["/x", "/a b"]], "See [it](<https://a.example/a b>).\n"),
        (bare, &[["x\">https://a.example/x", "y\">https://a.example/y"]], "See <https://a.example/y>.\n"),
        (bare, &[["x\">", "y\">"]], "See [https://a.example/x](https://a.example/y).\n"),
        ("[a](#x) [b](#y)\n", &[["#x\">a", "#y\">a"], ["#y\">b", "#x\">b"]], "[a](#y) [b](#x)\n"),
        ("[a][r]\n\n[r]: #x\n", &[["\"#x", "\"#y"]], "[a][r]\n\n[r]: #y\n"),
        ("[a]\n\n[a]: #x\n", &[[">a<", ">b<"]], "[b][a]\n\n[a]: #x\n"),
        ("A ![cat](//a.example/c.png)\n", &[["\"cat", "\"dog"]], "A ![dog](//a.example/c.png)\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn headings_titles_and_values() {
    let front = "---\ntitle: Tool\nsubtitle: Quick\n---\n\nText.\n";
    assert_carried(&[
        ("# T\n\n## Setup\n\nText.\n", &[["Setup<a", "Set up<a"]], "# T\n\n## Set up\n\nText.\n"),
        ("# T\n\n## 🚀 Go\n\nText.\n", &[["Go<a", "Run<a"]], "# T\n\n## 🚀 Run\n\nText.\n"),
        ("# T\n\nText.\n", &[["Text.</p>", "Text.</p><h2>New</h2>"]], "# T\n\nText.\n\n## New\n"),
        (front, &[["Quick", "Quick: small"]], "---\ntitle: Tool\nsubtitle: \"Quick: small\"\n---\n\nText.\n"),
        (front, &[[">Tool<", ">Kit<"]], "---\ntitle: Kit\nsubtitle: Quick\n---\n\nText.\n"),
        ("# T\n\n<!-- book: collapse \"Long\" -->\n## A\n", &[["Long", "Short"]], "# T\n\n<!-- book: collapse \"Short\" -->\n## A\n"),
        ("> [!TIP]\n> **Old**\n> Text.\n", &[["Old", "New"]], "> [!TIP]\n> **New**\n> Text.\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn paragraphs_and_items() {
    assert_carried(&[
        ("One.\n\nThree.\n", &[["<p>Three", "Two.<p>Three"]], "One.\n\nTwo.\n\nThree.\n"),
        ("One. Two.\n", &[[" Two", "</p><p>Two"]], "One.\n\nTwo.\n"),
        ("One.\n\nTwo.\n", &[["</p>\n\n<p>Two", " Two"]], "One. Two.\n"),
        ("One.\n\nTwo.\n\nEnd.\n", &[["<p>Two.</p>", ""]], "One.\n\nEnd.\n"),
        ("One.\n\nTwo. <!-- why -->\n", &[["<p>Two. </p>", ""]], "One.\n\n<!-- why -->\n"),
        ("One.\n\nTwo.\n", &[["<p>Two.</p>", "<blockquote><p>Two.</p></blockquote>"]], "One.\n\n> Two.\n"),
        ("> One.\n>\n> Two.\n", &[["<p>Two.</p>", ""]], "> One.\n"),
        ("One.\n\n> [!TIP]\n> Two.\n\nEnd.\n", &[["<p>Two.</p>", ""]], "One.\n\nEnd.\n"),
        ("One.\n", &[["</p>", "</p><hr><ol><li>a<ul><li>b</ul></ol>"]], "One.\n\n---\n\n1. a\n   - b\n"),
        ("* a\n  * b\n", &[["b</li>", "b</li><li>c</li>"]], "* a\n  * b\n  * c\n"),
        ("* a\n\n* b\n", &[["</ul>", "<li>c</li></ul>"]], "* a\n\n* b\n\n* c\n"),
        ("1) a\n2) b\n", &[["</ol>", "<li>c<li>d</ol>"]], "1) a\n2) b\n3) c\n4) d\n"),
        ("1. a\n1. b\n", &[["<li>a", "<li>z</li><li>a"]], "1. z\n1. a\n1. b\n"),
        ("3. a\n4. b\n5. c\n", &[["<li>a</li>", ""], ["<li>b</li>", ""]], "3. c\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_block_that_is_moved_keeps_its_own_markdown() {
    assert_carried(&[
        (
            "__A__ <!-- why -->\nwraps\n\nB\n\nC\n",
            &[["<p><strong>A</strong> \nwraps</p>", ""], ["C</p>", "C</p><p><strong>A</strong> wraps</p>"]],
            "B\n\nC\n\n__A__ <!-- why -->\nwraps\n",
        ),
        (
            "+ *a*\n  on\n+ b\n+ c\n",
            &[["<li><em>a</em>\non</li>", ""], ["</ul>", "<li><em>a</em> on</li></ul>"]],
            "+ b\n+ c\n+ *a*\n  on\n",
        ),
    ]);
}

#[test]
#[rustfmt::skip]
fn sections() {
    let heading = |name: &str, id: &str| format!(
        "<h2 id=\"{id}\">{name}<a href=\"#{id}\" class=\"heading-link\" aria-label=\"Link to this section\"></a></h2>"
    );
    let readme = "# T\n\n## One\n\nA\n\n## Two\n\nB\n";
    let (one, copy) = (heading("One", "one"), heading("New", "one"));
    assert_carried(&[
        (readme, &[[&one, ""], ["<p>A</p>", ""]], "# T\n\n## Two\n\nB\n"),
        (readme, &[["B</p>", &format!("B</p>{copy}<p>C</p>")]], "# T\n\n## One\n\nA\n\n## Two\n\nB\n\n## New\n\nC\n"),
        (readme, &[[&one, ""], ["<p>A</p>", ""], ["B</p>", &format!("B</p>{one}<p>A</p>")]], "# T\n\n## Two\n\nB\n\n## One\n\nA\n"),
        (readme, &[["<h2 id=\"two", "<h3 id=\"two"], ["</h2>", "</h3>"]], "# T\n\n## One\n\nA\n\n### Two\n\nB\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn pictures_tasks_and_blocks_of_the_readme() {
    let block = "<!-- HTML-ONLY: Hi -->\n<b>Hi</b>\n<!-- /HTML-ONLY -->";
    let hidden = "A\n\n<!-- HTML-ONLY: Hi\nHi\n-->\n\nB\n";
    assert_carried(&[
        ("[![a](//a.example/a)](#) odd\n", &[["odd", "end"]], "[![a](//a.example/a)](#) end\n"),
        ("A\n", &[["</p>", "</p><p><img src=\"//a.example/a\" alt=\"b\"> c</p>"]], "A\n\n![b](//a.example/a) c\n"),
        ("A\n", &[["</p>", "</p><p><img src=\"//a.example/a\" alt=\"b\"></p>"]], "A\n\n![b](//a.example/a)\n"),
        ("![a](//a.example/a \"Old\")\n", &[[">Old<", ">New<"]], "![a](//a.example/a \"New\")\n"),
        ("- [x] a\n", &[["</ul>", "<li><input type=\"checkbox\" disabled> b</ul>"]], "- [x] a\n- [ ] b\n"),
        (&format!("A\n\n{block}\n"), &[["Hi</b>", "Ho</b>"]], &format!("A\n\n{}\n", block.replace(">Hi", ">Ho"))),
        (&format!("A\n\n{block}\n\nB\n"), &[[block, ""]], "A\n\nB\n"),
        (hidden, &[["\nHi\n", "\n"]], "A\n\n<!-- HTML-ONLY: Hi -->\n<!-- /HTML-ONLY -->\n\nB\n"),
        (hidden, &[["\nHi\n", "\nHo\n"]], &hidden.replace("\nHi", "\nHo")),
    ]);
}

#[test]
#[rustfmt::skip]
fn tables() {
    let table = "|h|i|\n|:-|-|\n|x|no|\n|x|yes|\n";
    let first_row = "<tr>\n<td align=\"left\">x</td>\n<td>no</td>\n</tr>";
    assert_carried(&[
        (table, &[[">no<", ">a | b<"]], "|h|i|\n|:-|-|\n|x|a \\| b|\n|x|yes|\n"),
        (table, &[[first_row, ""]], "|h|i|\n|:-|-|\n|x|yes|\n"),
        (table, &[["<tbody>", "<tbody><tr><td>x<td><code>c|d</code></tr>"]], "|h|i|\n|:-|-|\n| x | `c\\|d` |\n|x|no|\n|x|yes|\n"),
        (table, &[[first_row, ""], ["</tbody>", &format!("{first_row}</tbody>")]], "|h|i|\n|:-|-|\n|x|yes|\n|x|no|\n"),
        ("| h |\n|-|\n| _a_ |\n", &[["h</th>", "h</th><th>i</th>"], ["</td>", "</td><td>b</td>"]], "| h | i |\n| --- | --- |\n| _a_ | b |\n"),
        ("| h | i |\n|-|-|\n| a |  |\n", &[["></td>", ">b</td>"]], "| h | i |\n|-|-|\n| a | b |\n"),
        ("> | h |\n> |-|\n", &[["</table>", "<tr><td>a</td></tr></table>"]], "> | h |\n> |-|\n> | a |\n"),
        ("A\n", &[["</p>", "</p><table><tr><th>h<tr><td>a</table>"]], "A\n\n| h |\n| --- |\n| a |\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn code() {
    let header = "<div class=\"code-block\">\n<div class=\"code-block-header\"><span>txt</span></div>";
    let first = format!("{header}\n\n<pre tabindex=\"0\"><code class=\"language-txt\">one</code></pre>\n</div>");
    assert_carried(&[
        ("- a\n  ~~~\n  one\n  ~~~\n", &[["one", "two\n~~~"]], "- a\n  ~~~~\n  two\n  ~~~\n  ~~~~\n"),
        ("A\n\n    one\n    two\n", &[["two", "three"]], "A\n\n    one\n    three\n"),
        ("```txt\none\n```\n", &[[">txt<", ">Output<"]], "```txt title=\"Output\"\none\n```\n"),
        ("A\n", &[["</p>", "</p><pre><code class=\"language-sh\">ls</code></pre>"]], "A\n\n```sh\nls\n```\n"),
        ("A\n\n```txt\none\n```\n\n```txt\ntwo\n```\n", &[[&first, ""]], "A\n\n```txt\ntwo\n```\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn edits_to_both_files_are_merged() {
    let rows: [(&str, [&str; 2], &str, &str); 5] = [
        ("A one\n\nB two\n", ["B two", "B too"], "A won\n\nB two\n", "A won\n\nB too\n"),
        ("A one\n\nB two\n", ["B two", "B too"], "New\n\nA one\n\nB two\n", "New\n\nA one\n\nB too\n"),
        ("- a\n\nOld text\n", ["</ul>", "<li>b</li></ul>"], "- a\n- b\n\nNew text\n", "- a\n- b\n\nNew text\n"),
        ("A\n\nB\n\nC\n", ["<p>B</p>", ""], "A\n\nB\n\nC\n\nD\n", "A\n\nC\n\nD\n"),
        ("|h|\n|-|\n|a|\n|b|\n", ["</tbody>", "<tr><td>c</tbody>"], "|h|\n|-|\n|z|\n|b|\n", "|h|\n|-|\n|z|\n|b|\n| c |\n"),
    ];
    for (built, edit, now, expected) in rows {
        assert_eq!(synced(built, &[edit], now).as_deref(), Ok(expected), "{now}");
    }
}

#[test]
#[rustfmt::skip]
fn changes_that_meet_are_shown_as_those_of_both_files() {
    let rows = [
        ("A\n\nB\n\nC\n", ["<p>B</p>", ""], "A\n\nB\n\nNew\n\nC\n", "B New"),
        ("- a b\n- c\n- d\n", ["a b</li>\n<li>c", "c</li><li>a b"], "- a b b\n- c\n- d\n", "a b b"),
        ("# T\n\n## A b\n", ["<h2 id=\"a-b\">", "<h3 id=\"a-b\">"], "# T\n\n## A c\n", "### A b"),
    ];
    for (built, edit, now, shown) in rows {
        let refusal = synced(built, &[edit], now).expect_err(now);
        assert!(refusal.contains("both changed") && refusal.contains(shown), "{refusal}");
    }
}

#[test]
#[rustfmt::skip]
fn what_cannot_be_carried_is_refused() {
    let rows = [
        ("A b\n", ["b</p>", "<u>b</u></p>"], "this <u> cannot be carried"),
        ("A b\n", ["b</p>", "<span class=\"x\">b</span></p>"], "outside an HTML-ONLY block"),
        ("```\nls\n```\n", ["ls<", "<span class=\"hl\">ls</span><"], "outside an HTML-ONLY block"),
        ("- a\n- b <!-- why -->\n", ["<li>b </li>", ""], "holds a comment"),
        ("A\n\nB[^1]\n\n[^1]: Note.\n", ["B<sup", "B</p><p><sup"], "cannot be carried"),
        ("1. a\n\nB\n\n1. c\n", ["<p>B</p>", ""], "moved"),
        ("|h|i|\n|-|-|\n|a|b|\n", ["<td>a</td>", ""], "rows differ in length"),
    ];
    for (readme, edit, expected) in rows {
        let refusal = synced(readme, &[edit], readme).expect_err(readme);
        assert!(refusal.contains(expected), "{readme}: {refusal}");
    }
}
