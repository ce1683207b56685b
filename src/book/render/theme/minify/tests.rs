use super::{script, style};

#[track_caller]
fn assert_scripts(cases: &[(&str, &str)]) {
    for (source, short) in cases {
        assert_eq!(script(source).trim_end(), *short, "{source}");
    }
}

#[test]
#[rustfmt::skip]
fn only_local_variables_are_renamed() {
    assert_scripts(&[
        ("const shared = (one) => one.one;",              "const shared=e=>e.one;"),
        ("function shared(one, two = top) { use(one); }", "function shared(e,t=top){use(e)}"),
        ("{ function inner() {} inner(); }",              "{function e(){}e()}"),
        ("(one) => ({ one, two: one, [one]: a?.one });",  "e=>({one:e,two:e,[e]:a?.one});"),
        ("({ one = top, two: [three], ...rest }) => 1;",  "({one:e=top,two:[t],...n})=>1;"),
        ("(one) => (one ? one : { one() {} });",          "e=>(e?e:{one(){}});"),
        ("(one) => `one ${one} ${`${{ one }}`}`;",        "e=>`one ${e} ${`${{one:e}}`}`;"),
        ("try {} catch (why) { why; }",                   "try{}catch(e){e}"),
        ("(one) => { one = 1; };",                        "e=>{e=1};"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_name_means_the_global_again_where_its_scope_ends() {
    assert_scripts(&[
        ("{ { const top = 1; } top; }",                   "{{let e=1}top}"),
        ("use((top) => top, top);",                       "use(e=>e,top);"),
        ("a ? (top) => top ? 1 : top : top;",             "a?e=>e?1:e:top;"),
        ("for (const top of all) use(top); top;",         "for(let e of all)use(e);top;"),
        ("for (let top;;) if (a) {} else top; top;",      "for(let e;;)if(a){}else e;top;"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_new_name_hides_nothing_that_is_in_use() {
    assert_scripts(&[
        ("(one) => e + one;",                             "t=>e+t;"),
        ("(one) => [(two) => two, (two) => one + two];",  "e=>[e=>e,t=>e+t];"),
        ("(unused) => { const one = 1; };",               "e=>{let t=1};"),
        ("{ const one = 1; { const one = 2; one; } }",    "{let e=1;{let e=2;e}}"),
    ]);
}

#[test]
#[rustfmt::skip]
fn strings_patterns_and_operators_keep_their_meaning() {
    assert_scripts(&[
        (r#"use("a // b", 'c \' /* d */'); // Gone."#,    r#"use("a // b",'c \' /* d */');"#),
        (r#"use(/[/" ]\/ a/g, a / b / c);"#,              r#"use(/[/" ]\/ a/g,a/b/c);"#),
        ("a + +b - -c + d++ + e;",                        "a+ +b- -c+d++ +e;"),
        ("use(/** @type {A} */ (a), [, b,], () => 1,);",  "use((a),[,b],()=>1);"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_statement_is_shortened_only_where_it_means_the_same() {
    assert_scripts(&[
        ("{ const a = true; let b; use(a.true); let c; }", "{let e=!0,t;use(e.true);let n}"),
        ("{ let a; const B = 2; let c; use(B); }",         "{let e;let n;use(2)}"),
        ("{ const A = /a/g, B = 2; use(A, B); }",          "{let e=/a/g,t=2;use(e,t)}"),
        ("{ const A = 1; const B = 2; use({ A }, B, B); }", "{let e=1,t=2;use({A:e},t,t)}"),
        ("function a() { return undefined; }",             "function a(){return}"),
        ("use(() => { return undefined; });",              "use(()=>{return});"),
        ("const a = 1; const b = 2;",                      "const a=1;const b=2;"),
        ("use(() => { return a ? b : c; });",              "use(()=>a?b:c);"),
        ("use(() => { return { a }; }, () => { return; });", "use(()=>{return{a}},()=>{return});"),
        ("use(() => { return a, b; });",                   "use(()=>{return a,b});"),
    ]);
}

#[test]
#[should_panic = "does not read `var`"]
fn a_scope_that_is_not_understood_is_refused() {
    script("{ var one; }");
}

#[test]
#[rustfmt::skip]
fn a_style_sheet_keeps_the_spaces_that_mean_something() {
    let cases = [
        ("/* Gone. */\na > b,\nc :is(d) {\n  e: 0.5em 10.5em !important;\n}\n",
         "a>b,c :is(d){e:.5em 10.5em!important}\n"),
        ("a {\n  b: calc(1px + 2px) 0 / 1px;\n  content: \"0.5, /* } */\";\n}\n",
         "a{b:calc(1px + 2px) 0/1px;content:\"0.5, /* } */\"}\n"),
        ("@media screen and (width < 1px) {\n  a {\n    b: c;\n  }\n}\n",
         "@media screen and (width < 1px){\na{b:c}\n}\n"),
    ];
    for (source, short) in cases {
        assert_eq!(style(source), short);
    }
}
