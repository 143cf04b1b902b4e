//! The grammar, from the loosest operator to the tightest: `or`, `and`, `not`, comparisons, + and −,
//! × and ÷, a sign, and powers. As on paper, `-x^2` is −(x²) and `a^b^c` is a^(b^c).

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;
use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated, terminated};
use winnow::error::{ErrMode, ParserError};
use winnow::token::{one_of, take_while};
use winnow::{ModalResult, Parser};

use super::functions::FUNCTIONS;
use super::names::{Meaning, Names, OwnNames, Within};
use super::syntax::{Expr, Node, Operator, Relation};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::parse_exact;

const KEYWORDS: [&str; 3] = ["and", "or", "not"];

/// What is wrong, and where. A token that merely does not match has no cause.
#[derive(Debug, Default)]
struct Fault {
    span: Range<usize>,
    cause: String,
    help: Option<String>,
    is_limit: bool,
}

impl ParserError<&str> for Fault {
    type Inner = Self;

    fn from_input(_: &&str) -> Self {
        Self::default()
    }

    fn into_inner(self) -> std::result::Result<Self, Self> {
        Ok(self)
    }
}

type Parsed<T> = ModalResult<T, Fault>;

fn fail<T>(span: Range<usize>, cause: String, help: Option<String>) -> Parsed<T> {
    Err(ErrMode::Cut(Fault { span, cause, help, is_limit: false }))
}

fn refuse<T>(span: Range<usize>, cause: String) -> Parsed<T> {
    Err(ErrMode::Cut(Fault { span, cause, help: None, is_limit: true }))
}

pub(super) fn parse(text: &str, names: &dyn Names, parameters: &[&str], is_condition: bool) -> Result<Expr> {
    let (length, limit) = (text.chars().count(), limits::FORMULA_LENGTH);
    if length > limit {
        return Err(Error::Limit(format!("a formula has {length} characters; the limit is {limit}")));
    }
    let grammar = Grammar { source: text.into(), names, parameters, nesting: Cell::new(0) };
    grammar.whole(&mut &*text, is_condition).map_err(|fault| explain(text, fault.into_inner().unwrap_or_default()))
}

/// `NAME` or `NAME(x, y)`.
pub(super) fn parse_head(text: &str) -> Result<(&str, Vec<&str>)> {
    let parameters = opt(delimited(token("("), separated(1.., word, token(",")), token(")")));
    let head = terminated((word, parameters.map(Option::unwrap_or_default)), multispace0).parse(text);
    let shown = text.trim().escape_debug();
    match head {
        Ok((name, _)) if KEYWORDS.contains(&name) || FUNCTIONS.iter().any(|function| function.name == name) => {
            Err(Error::Input(format!("`{name}` has a meaning in every formula, and cannot be given another")))
        }
        Ok(head) => Ok(head),
        Err(_) => Err(Error::Input(format!("`{shown}` is not a name: a letter, then letters, digits and _"))),
    }
}

/// The cause, then the formula with a caret under the place.
fn explain(text: &str, Fault { span, cause, help, is_limit }: Fault) -> Error {
    let shown = |part: &str| {
        let plain = |letter: char| if letter.is_whitespace() { " ".into() } else { letter.escape_debug().to_string() };
        part.chars().map(plain).collect::<String>()
    };
    let (before, under) = (shown(&text[..span.start]).width(), shown(&text[span]).width().max(1));
    let help = help.map_or(String::new(), |help| format!("\nhelp: {help}"));
    let message = format!("{cause}\n    {}\n    {}{}{help}", shown(text), " ".repeat(before), "^".repeat(under));
    if is_limit { Error::Limit(message) } else { Error::Input(message) }
}

fn token<'a>(text: &'static str) -> impl Parser<&'a str, &'a str, ErrMode<Fault>> {
    preceded(multispace0, text)
}

fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let rest = take_while(0.., |letter: char| letter.is_alphanumeric() || letter == '_');
    preceded(multispace0, (one_of(|letter: char| letter.is_alphabetic() || letter == '_'), rest).take())
        .parse_next(input)
}

fn keyword<'a>(text: &'static str) -> impl Parser<&'a str, &'a str, ErrMode<Fault>> {
    word.verify(move |found: &str| found == text)
}

fn numeral<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let mantissa = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    (mantissa, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)
}

fn relation(input: &mut &str) -> Parsed<Relation> {
    let symbols = alt((
        alt(("<=", "≤")).value(Relation::AtMost),
        alt((">=", "≥")).value(Relation::AtLeast),
        alt(("!=", "≠")).value(Relation::Unequal),
        "==".value(Relation::Equal),
        "<".value(Relation::Below),
        ">".value(Relation::Above),
    ));
    preceded(multispace0, symbols).parse_next(input)
}

struct Grammar<'a> {
    source: Arc<str>,
    names: &'a dyn Names,
    parameters: &'a [&'a str],
    nesting: Cell<usize>,
}

type Rule<G> = fn(&G, &mut &str) -> Parsed<Expr>;

impl Grammar<'_> {
    fn whole(&self, input: &mut &str, is_condition: bool) -> Parsed<Expr> {
        let formula = self.disjunction(input)?;
        if !input.trim().is_empty() {
            return self.expected("an operator", input);
        }
        if is_condition { condition(formula) } else { Ok(formula) }
    }

    fn disjunction(&self, input: &mut &str) -> Parsed<Expr> {
        self.joined(input, "or", Self::conjunction, Node::Any)
    }

    fn conjunction(&self, input: &mut &str) -> Parsed<Expr> {
        self.joined(input, "and", Self::negation, Node::All)
    }

    fn negation(&self, input: &mut &str) -> Parsed<Expr> {
        let start = self.start(input);
        if opt(keyword("not")).parse_next(input)?.is_none() {
            return self.sequence(input, relation, Self::sum, Node::Comparison);
        }
        let negated = condition(self.nested(input, Self::negation)?)?;
        self.finish(start, input, Node::Not(negated))
    }

    fn sum(&self, input: &mut &str) -> Parsed<Expr> {
        let operator = alt((token("+").value(Operator::Add), token("-").value(Operator::Subtract)));
        self.sequence(input, operator, Self::product, Node::Arithmetic)
    }

    fn product(&self, input: &mut &str) -> Parsed<Expr> {
        let operator = alt((token("*").value(Operator::Multiply), token("/").value(Operator::Divide)));
        self.sequence(input, operator, Self::signed, Node::Arithmetic)
    }

    fn signed(&self, input: &mut &str) -> Parsed<Expr> {
        let start = self.start(input);
        let node = match opt(alt((token("-"), token("+")))).parse_next(input)? {
            Some("+") => return self.nested(input, Self::signed),
            Some(_) => Node::Negative(self.nested(input, Self::signed)?),
            None => match (self.atom(input)?, opt(alt((token("^"), token("**")))).parse_next(input)?) {
                (base, Some(_)) => Node::Power(base, self.nested(input, Self::signed)?),
                (atom, None) => return Ok(atom),
            },
        };
        self.finish(start, input, node)
    }

    fn atom(&self, input: &mut &str) -> Parsed<Expr> {
        let start = self.start(input);
        if opt(token("(")).parse_next(input)?.is_some() {
            let inner = self.nested(input, Self::disjunction)?;
            self.close(input).map(|()| inner)
        } else if let Some(text) = opt(preceded(multispace0, numeral)).parse_next(input)? {
            let (span, limit) = (start..start + text.len(), limits::FORMULA_EXPONENT);
            let exponent = text.split_once(['e', 'E']).map_or(Ok(0), |(_, exponent)| exponent.parse::<isize>());
            match exponent.ok().filter(|size| size.unsigned_abs() <= limit).and_then(|_| parse_exact(text).ok()) {
                Some(value) => self.finish(start, input, Node::Number(value)),
                None => refuse(span, format!("the exponent of a number in a formula is past the limit of ±{limit}")),
            }
        } else if let Some(name) = opt(word.verify(|name: &str| !KEYWORDS.contains(&name))).parse_next(input)? {
            self.named(start, name, input)
        } else if let Some(name) = self.quoted(input) {
            self.finish(start, input, Node::Value(name, Vec::new()))
        } else {
            self.expected("a number, a name or `(`", input)
        }
    }

    /// The name of a text in quotes, where those have a meaning.
    fn quoted(&self, input: &mut &str) -> Option<String> {
        let rest = &self.source[self.start(input)..];
        let (text, after) = ['"', '\''].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote))?;
        let name = format!("\"{text}");
        self.names.meaning(&name)?;
        *input = &input[input.len() - after.len()..];
        Some(name)
    }

    /// `(F)` or `(F, t)`, where F may use the `own` names.
    fn mean(&self, name: Range<usize>, own: OwnNames, input: &mut &str) -> Parsed<Node> {
        if opt(token("(")).parse_next(input)?.is_none() {
            let help = Some(format!("write {}(welfare), or give a time after a comma", &self.source[name.clone()]));
            return fail(name, "this needs a function of the profile".into(), help);
        }
        let (names, nesting) = (&Within { own, outer: self.names }, self.nesting.clone());
        let within = Grammar { source: self.source.clone(), names, parameters: self.parameters, nesting };
        let function = within.nested(input, Grammar::disjunction)?;
        let time =
            opt(preceded(token(","), |input: &mut &str| self.nested(input, Self::disjunction))).parse_next(input)?;
        self.close(input).map(|()| Node::Mean(function, time.into_iter().collect()))
    }

    fn named(&self, start: usize, name: &str, input: &mut &str) -> Parsed<Expr> {
        let span = start..start + name.len();
        let mut arguments = |allowed| self.arguments(input, span.clone(), allowed);
        let function = FUNCTIONS.iter().find(|function| function.name == name);
        let meaning = self.names.meaning(name);
        let is_condition = matches!(meaning, Some(Meaning::Condition(_)));
        let node = match (self.parameters.iter().position(|own| *own == name), function, meaning) {
            (Some(place), ..) => arguments(0..=0).map(|_| Node::Parameter(place))?,
            (_, Some(function), _) => Node::Call(function, arguments(function.arguments.clone())?),
            (.., Some(Meaning::Defined(count, body))) => Node::Defined(body.0, arguments(count..=count)?),
            (.., Some(Meaning::Number(count) | Meaning::Condition(count))) => {
                Node::Value(name.into(), arguments(count..=count)?)
            }
            (.., Some(Meaning::Mean(own))) => self.mean(span.clone(), own, input)?,
            (None, None, None) => return fail(span, format!("nothing is named `{name}`"), self.nearest(name)),
        };
        let found = self.finish(start, input, node)?;
        Ok(Expr { is_condition: found.is_condition || is_condition, ..found })
    }

    fn arguments(&self, input: &mut &str, name: Range<usize>, allowed: RangeInclusive<usize>) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        if opt(token("(")).parse_next(input)?.is_some() {
            let argument = |input: &mut &str| self.nested(input, Self::disjunction);
            arguments = separated(1.., argument, token(",")).parse_next(input)?;
            self.close(input)?;
        }
        let wanted = match (*allowed.start(), *allowed.end()) {
            _ if allowed.contains(&arguments.len()) => return Ok(arguments),
            (0, 0) => "no argument".into(),
            (1, 1) => "one argument".into(),
            (least, most) => format!("{least} arguments{}", if least == most { "" } else { " or more" }),
        };
        let help = (*allowed.end() == 0).then(|| "to multiply, write *".into());
        fail(name.clone(), format!("`{}` takes {wanted}, and has {}", &self.source[name], arguments.len()), help)
    }

    fn nearest(&self, name: &str) -> Option<String> {
        if let Some(Meaning::Mean(own)) = self.names.meaning("mean")
            && own.iter().any(|(own, _)| *own == name)
        {
            return Some(format!("`{name}` is a function of the profile, so it needs mean(…) around it"));
        }
        let own = FUNCTIONS.iter().map(|function| function.name).chain(self.parameters.iter().copied());
        let known = own.map(String::from).chain(self.names.list());
        let name = if name == "ln" { "log".into() } else { name.to_lowercase() };
        let likeness = known.map(|known| (strsim::jaro_winkler(&name, &known.to_lowercase()), known));
        let (likeness, nearest) = likeness.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (likeness > 0.7).then(|| format!("did you mean `{nearest}`?"))
    }

    fn joined(
        &self,
        input: &mut &str,
        by: &'static str,
        part: Rule<Self>,
        node: fn(Vec<Expr>) -> Node,
    ) -> Parsed<Expr> {
        let start = self.start(input);
        let mut parts: Vec<Expr> =
            separated(1.., |input: &mut &str| part(self, input), keyword(by)).parse_next(input)?;
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0));
        }
        self.finish(start, input, node(parts.into_iter().map(condition).collect::<Parsed<_>>()?))
    }

    fn sequence<'i, Joint>(
        &self,
        input: &mut &'i str,
        joint: impl Parser<&'i str, Joint, ErrMode<Fault>>,
        part: Rule<Self>,
        node: fn(Expr, Vec<(Joint, Expr)>) -> Node,
    ) -> Parsed<Expr> {
        let (start, first) = (self.start(input), part(self, input)?);
        let rest: Vec<_> = repeat(0.., (joint, |input: &mut &'i str| part(self, input))).parse_next(input)?;
        if rest.is_empty() { Ok(first) } else { self.finish(start, input, node(first, rest)) }
    }

    fn nested(&self, input: &mut &str, rule: Rule<Self>) -> Parsed<Expr> {
        let (start, limit) = (self.start(input), limits::FORMULA_NESTING);
        if self.nesting.replace(self.nesting.get() + 1) >= limit {
            return refuse(start..start, format!("a formula is nested more than {limit} deep, which is the limit"));
        }
        let inner = rule(self, input);
        self.nesting.update(|nesting| nesting - 1);
        inner
    }

    fn close(&self, input: &mut &str) -> Parsed<()> {
        if opt(token(")")).parse_next(input)?.is_some() { Ok(()) } else { self.expected("an operator or `)`", input) }
    }

    fn expected<T>(&self, wanted: &str, input: &str) -> Parsed<T> {
        let start = self.start(input);
        let Some(found) = self.source[start..].chars().next() else {
            return fail(start..start, format!("the formula ends where {wanted} should follow"), None);
        };
        let help = match found {
            '=' => Some("compare with <=, <, >=, >, == or !="),
            '&' | '|' | '!' => Some("join conditions with and, or and not"),
            _ => (wanted.starts_with("an operator") && (found.is_alphanumeric() || found == '('))
                .then_some("to multiply, write *"),
        };
        let cause = format!("a formula has `{}` where {wanted} should be", found.escape_debug());
        fail(start..start + found.len_utf8(), cause, help.map(String::from))
    }

    /// Where the next token begins.
    fn start(&self, input: &str) -> usize {
        self.source.len() - input.trim_start_matches([' ', '\t', '\r', '\n']).len()
    }

    fn finish(&self, start: usize, input: &str, node: Node) -> Parsed<Expr> {
        let (children, span) = (node.children(), start..self.source.len() - input.len());
        let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        // One level of brackets can hold a node for each kind of operator.
        if size > limits::FORMULA_SIZE || depth > 8 * limits::FORMULA_NESTING {
            let limits = format!("{} parts, nested {} deep", limits::FORMULA_SIZE, limits::FORMULA_NESTING);
            return refuse(span, format!("with its definitions written out, a formula is past the limit of {limits}"));
        }
        let is_condition = match &node {
            Node::Defined(body, _) => body.is_condition,
            node => matches!(node, Node::Comparison(..) | Node::Not(_) | Node::All(_) | Node::Any(_)),
        };
        Ok(Expr { node: Arc::new(node), source: self.source.clone(), span, is_condition, size, depth })
    }
}

fn condition(part: Expr) -> Parsed<Expr> {
    if part.is_condition {
        return Ok(part);
    }
    let help = Some("compare it with another number, as in `x <= 1`".into());
    fail(part.span, "this is a number, where something true or false should be".into(), help)
}
