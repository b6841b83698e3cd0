//! The values at which claims about numbers and strings tend to break, plainest first.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use flang_lang::ir::{
    BigDecimal, Decimal, ExprId, ExprKind, Literal, MAX_SAFE_INTEGER, Pattern, Prim, Program, Type, Value,
    Word,
};

/// Of each kind; the nearest to the claim are kept.
pub const MOST_LITERALS: usize = 24;
/// Of the literals that are put inside one another.
const MOST_NESTED: usize = 5;

#[rustfmt::skip]
const PLAIN_NUMBERS: [f64; 12] = [
    0.0, 1.0, 2.0, -1.0, 3.0, -0.0, f64::NAN, 0.5, f64::INFINITY, MAX_SAFE_INTEGER, f64::NEG_INFINITY, 0.1,
];
#[rustfmt::skip]
const RARE_NUMBERS: [f64; 11] = [
    -2.0, -0.5, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER - 1.0, MAX_SAFE_INTEGER + 1.0, 100.0, 0.2, 0.3, 1e308, -1e308, 5e-324,
];
const PLAIN_TEXTS: [&str; 6] = ["", "a", "b", "ab", " ", "🙂"];
const RARE_TEXTS: [&str; 9] = ["aa", "A", "0", "-1", "я", "a b", "\n", "\"", "\u{10FFFF}"];

/// The literals of a piece of code, with the neighbours of each number.
#[derive(Default)]
pub struct Literals {
    numbers: Vec<f64>,
    integers: Vec<IBig>,
    fractions: Vec<RBig>,
    decimals: Vec<BigDecimal>,
    texts: Vec<String>,
    /// The code takes strings apart, so that removing one piece may bring its neighbours together.
    cuts_text: bool,
}

/// The strings of an imperative program are bytes, and those of its inputs are text.
fn as_input(program: &Program, literal: &Literal) -> Literal {
    match literal {
        Literal::Text(bytes) if program.dialect.conventions().is_imperative => {
            Literal::Text(flang_lang::ir::from_bytes(bytes.chars()).into())
        }
        _ => literal.clone(),
    }
}

impl Literals {
    pub fn among(program: &Program, code: &[ExprId]) -> Literals {
        let mut literals = Literals::default();
        for expr in code {
            match &program[*expr].kind {
                ExprKind::Literal(literal) => literals.add(&as_input(program, literal)),
                ExprKind::Prim { op: Prim::Split | Prim::Characters, .. } => literals.cuts_text = true,
                ExprKind::Prim { op: Prim::CharacterByCode, args } => {
                    if let ExprKind::Literal(Literal::Number(code)) = program[args[0]].kind
                        && let Some(character) = char::from_u32(code as u32)
                    {
                        literals.add(&Literal::Text(character.to_string().into()));
                    }
                }
                ExprKind::Match { arms, .. } => {
                    for arm in arms {
                        if let Pattern::Literal(literal) = &arm.pattern {
                            literals.add(&as_input(program, literal));
                        }
                    }
                }
                _ => {}
            }
        }
        literals
    }

    fn add(&mut self, literal: &Literal) {
        fn keep<T: PartialEq, const N: usize>(kept: &mut Vec<T>, values: [T; N]) {
            for value in values {
                if kept.len() < N * MOST_LITERALS && !kept.contains(&value) {
                    kept.push(value);
                }
            }
        }
        match literal {
            Literal::Number(number) => keep(&mut self.numbers, [*number, number + 1.0, number - 1.0]),
            Literal::Integer(it) => keep(&mut self.integers, [it.clone(), it + 1, it - 1]),
            Literal::Word(_, value) => self.add(&Literal::Integer((*value).into())),
            Literal::Fraction(fraction) => keep(&mut self.fractions, [fraction.clone()]),
            &Literal::Decimal { count, scale } => keep(&mut self.decimals, [Decimal { count, scale }.into()]),
            Literal::BigDecimal(decimal) => keep(&mut self.decimals, [decimal.clone()]),
            Literal::Text(text) => keep(&mut self.texts, [text.to_string()]),
            Literal::Bool(_) | Literal::Nothing => {}
        }
    }

    /// The numbers that the length of a list or a string might be compared with.
    pub fn lengths(&self) -> Vec<usize> {
        let lengths = self.numbers.iter().filter(|number| (0.0..=300.0).contains(*number));
        lengths.map(|length| *length as usize).collect()
    }

    /// What strings are put together from.
    pub fn pieces(&self) -> Vec<String> {
        self.texts.iter().cloned().chain(["a", "b", " "].map(String::from)).collect()
    }

    /// Each text with each text in the middle of it.
    fn nested(&self) -> Vec<Value> {
        let texts = || self.texts.iter().filter(|it| self.cuts_text && !it.is_empty()).take(MOST_NESTED);
        let halves = texts().filter_map(|outer| {
            let (middle, _) =
                outer.char_indices().nth(outer.chars().count() / 2).filter(|(at, _)| *at > 0)?;
            Some(outer.split_at(middle))
        });
        halves
            .flat_map(|(start, end)| texts().map(move |inner| Value::text(&[start, inner, end].concat())))
            .collect()
    }

    /// Empty for a type that is not a scalar.
    pub fn edges(&self, ty: &Type) -> Vec<Value> {
        let integers = |limits: &[i128]| {
            let plain = [0, 1, 2, -1, 3].iter().chain(limits).map(|integer| IBig::from(*integer));
            Vec::from_iter(plain.chain(self.integers.iter().cloned()).chain([-2, -7].map(IBig::from)))
        };
        let unbounded = || integers(&[1 << 22, (1 << 53) + 1, 1 << 64, -(1 << 64)]).into_iter();
        let all: Vec<Value> = match ty {
            Type::Number(kind) => (PLAIN_NUMBERS.iter().chain(&self.numbers).chain(&RARE_NUMBERS))
                .filter(|number| kind.admits(**number))
                .map(|number| Value::Number(*number))
                .collect(),
            Type::Param(_) => [0.0, 1.0, 2.0].map(Value::Number).into(),
            Type::BigInteger | Type::SignedExact => unbounded().map(Value::Integer).collect(),
            Type::ExactNatural => unbounded().filter(|it| *it >= IBig::ZERO).map(Value::Integer).collect(),
            Type::Fraction => [(0u8, 1u8), (1, 1), (1, 2), (2, 1), (1, 3), (2, 3), (3, 2), (1, 10)]
                .into_iter()
                .map(|(numerator, denominator)| RBig::from_parts(numerator.into(), UBig::from(denominator)))
                .chain(self.fractions.iter().cloned())
                .map(Value::fraction)
                .collect(),
            Type::Decimal(scale) | Type::BigDecimal(scale) => {
                let unit = 10_i64.pow((*scale).into());
                let written = self.decimals.iter().filter_map(|it| BigDecimal::exactly(&it.value(), *scale));
                let near = written.flat_map(|it| [0, 1, -1].map(|step| &it.count + step));
                // Fives and halves are where rounding meets a tie.
                let rare =
                    [5, unit / 2, 2 * unit, -unit, 3, -5, 15, 25, i64::MAX, i64::MIN, i64::MAX / 2 + 1];
                let huge = [1_i128 << 63, -(1 << 64)].map(IBig::from);
                ([0, unit, 1, -1]
                    .map(IBig::from)
                    .into_iter()
                    .chain(near)
                    .chain(rare.map(IBig::from))
                    .chain(huge))
                .filter_map(|count| Value::decimal_in(ty, count))
                .collect()
            }
            Type::Word(word) => {
                let (least, greatest) = (word.least(), word.greatest());
                let limits = [greatest, least, greatest / 2 + 1, greatest - 1, least + 1, word.bits.into()];
                (integers(&limits).into_iter())
                    .filter_map(|integer| i128::try_from(integer).ok().filter(|value| word.admits(*value)))
                    .map(|value| Value::Word(Word::new(*word, value)))
                    .collect()
            }
            Type::Text => {
                let written = self.texts.iter().map(String::as_str);
                PLAIN_TEXTS
                    .into_iter()
                    .chain(written)
                    .chain(RARE_TEXTS)
                    .map(Value::text)
                    .chain(self.nested())
                    .collect()
            }
            Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Type::Nothing => vec![Value::Nothing],
            Type::List(_) | Type::Data(..) | Type::Function(..) => Vec::new(),
        };
        (0..all.len()).filter(|at| !all[..*at].contains(&all[*at])).map(|at| all[at].clone()).collect()
    }
}
