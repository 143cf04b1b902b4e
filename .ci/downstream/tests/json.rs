//! Cargo turns a feature on for every crate of a build, so none of logitchain's may change what serde_json does.

use serde::Deserialize;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged)]
enum Payoff {
    Number(f64),
    Text(String),
}

#[test]
fn an_untagged_enum_reads_a_number() {
    let payoffs: Vec<Payoff> = serde_json::from_str(r#"[0.5, "1/3"]"#).unwrap();
    assert_eq!(payoffs, [Payoff::Number(0.5), Payoff::Text("1/3".into())]);
}

#[test]
fn a_value_sorts_its_keys() {
    assert_eq!(serde_json::json!({"b": 1, "a": 2}).to_string(), r#"{"a":2,"b":1}"#);
}
