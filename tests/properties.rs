//! What must hold for any input. The seed is fixed, so every run tries the same cases.

mod common;

use betahat::print::deparse::Deparser;
use betahat::value::{Source, Value};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    }
}

const LEAVES: &[&str] = &[
    "x",
    "y.z",
    ".a",
    "`two words`",
    "`if`",
    "β",
    "...",
    "1",
    "2.5",
    "1e-8",
    "100000",
    "7L",
    "0x1F",
    "TRUE",
    "NA",
    "NA_real_",
    "NA_character_",
    "Inf",
    "NULL",
    "'a'",
    r#""\"\\\n""#,
    r"r'(\d)'",
    "break",
    "x$`a b`",
    "stats::sd",
    "f()",
    "{}",
];

const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "^", "**", ":", "%%", "%in%", "%*%", "<", "==", "&", "||", "~", "<-", "<<-",
];

/// In each, `A`, `B` and `C` stand for smaller pieces of code.
const FORMS: &[&str] = &[
    "-A",
    "+A",
    "!A",
    "~A",
    "(A)",
    "(x = A)",
    "f(A, key = B, , C)",
    "(A)(B)",
    "A[B, ]",
    "A[[B]]",
    "(A)$name",
    "{A; B\nC}",
    "if (A) B",
    "if (A) B else C",
    "for (i in A) B",
    "while (A) B",
    "repeat A",
    "function(a, b = A, ...) B",
    "\\(a) A",
    "(A) |> g(B)",
];

fn programs() -> impl Strategy<Value = String> {
    select(LEAVES).prop_map(String::from).prop_recursive(5, 40, 3, |inner| {
        let filled = |(form, parts): (&str, [String; 3])| -> String {
            let piece = |c: char| "ABC".find(c).map_or(c.to_string(), |i| parts[i].clone());
            form.chars().map(piece).collect()
        };
        prop_oneof![
            (inner.clone(), select(OPERATORS), inner.clone())
                .prop_map(|(left, operator, right)| format!("{left} {operator} {right}")),
            (select(FORMS), [inner.clone(), inner.clone(), inner]).prop_map(filled),
        ]
    })
}

/// Pieces that get further into the grammar than random characters do.
fn token_soup() -> impl Strategy<Value = String> {
    const MARKS: &[&str] = &[
        "(", ")", "[", "[[", "]", "{", "}", ",", ";", "\n", " ", "\"", "'", "`", "\\", "#", "%",
        "=", "|>", "_", "->", "$", "@", "?", "r\"-(", "\\u{", "\\x", "0x", "1e", "L", "“", "\0",
        "else", "if", "for", "in", "function",
    ];
    let token = prop_oneof![select(MARKS), select(LEAVES), select(OPERATORS)];
    prop::collection::vec(token, 0..12).prop_map(|tokens| tokens.concat())
}

/// The extents between the factors of a chain, and whether each factor is written as a transpose.
fn chains() -> impl Strategy<Value = Vec<(usize, bool)>> {
    let extent = prop_oneof![1..4usize, 40..90usize];
    prop::collection::vec((extent, any::<bool>()), 4..8)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn deparsed_code_parses_to_the_same_tree(text in programs(), cutoff in 20..80usize) {
        let parsed = Value::parse(&text);
        // The grammar refuses a few combinations, such as a chain of comparisons.
        prop_assume!(parsed.is_ok());
        let tree = parsed.unwrap();
        let written = Deparser::with_cutoff(cutoff).lines(&tree).join("\n");
        let again = Value::parse(&written);
        prop_assert!(again.is_ok_and(|again| again.identical(&tree)), "deparsed as\n{written}");
    }

    #[test]
    fn any_text_parses_or_has_a_placed_error(text in prop_oneof![token_soup(), ".{0,40}"]) {
        let source = Source::new("random", &text);
        if let Some(error) = source.statements().find_map(Result::err) {
            let span = error.failure().and_then(|failure| failure.span.clone());
            prop_assert!(span.is_some_and(|span| source.text.get(span.range).is_some()));
            prop_assert!(betahat::front::report::render(&error, false).starts_with("Error"));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_chain_equals_the_product_from_left_to_right(links in chains()) {
        let (mut script, mut factors) = (String::new(), Vec::new());
        for (i, pair) in links.windows(2).enumerate() {
            let ((rows, transposed), (columns, _)) = (pair[0], pair[1]);
            let stored_rows = if transposed { columns } else { rows };
            script += &format!("m{i} <- matrix(2 + sin({i} + 1:{}), {stored_rows})\n", rows * columns);
            factors.push(if transposed { format!("t(m{i})") } else { format!("m{i}") });
        }
        script += &format!(
            "chain <- {}\nstepwise <- Reduce(`%*%`, list({}))\nall.equal(chain, stepwise, tolerance = 1e-13)",
            factors.join(" %*% "),
            factors.join(", "),
        );
        prop_assert_eq!(common::output_of(&script), "[1] TRUE\n");
    }
}
