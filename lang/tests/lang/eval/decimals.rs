use super::*;

/// The value of `expr`, where `a` is 0.05, `h` is 0.50, and `most` and `least` end `decimal 2`.
fn value(ty: &str, expr: &str) -> String {
    let program = program(&format!(
        "function «F»
  accepts a: decimal 2, h: decimal 2, most: decimal 2, least: decimal 2, n: i64
  returns {ty}
  {expr}

function «Main»
  returns {ty}
  «F» of 0.05 and 0.50 and 92233720368547758.07 and -92233720368547758.08 and 3"
    ));
    run(&program, "Main", &[])
}

#[test]
fn arithmetic_is_exact_or_a_fault() {
    for (ty, expr, expected) in [
        ("decimal 2", "a plus 0.1 plus 0.2", "0.35"),
        ("decimal 2", "0 minus a", "-0.05"),
        ("decimal 2", "n times a times 2 times (length [a, h])", "0.60"),
        ("decimal 4", "a times h", "0.0250"),
        ("decimal 2", "most plus least", "-0.01"),
        ("decimal 2", "most plus 0.01", "FLANG_OVERFLOW"),
        ("decimal 2", "0 minus least", "FLANG_OVERFLOW"),
        ("decimal 2", "most times n", "FLANG_OVERFLOW"),
        ("decimal 2", "(a minus a) times 99999999999999999999999", "0.00"),
        ("boolean", "a is less than h and also h equals 0.5 and also least is at most a", "да"),
        ("string", "to text (a minus h)", "\"-0.45\""),
        ("string", "to text (round n to 0 half up)", "\"3\""),
    ] {
        assert_eq!(value(ty, expr), expected, "{expr}");
    }
}

#[test]
fn a_product_or_quotient_is_rounded_once() {
    for (expr, half_even, half_up) in [
        ("-1.25 divided by 2", "-0.62", "-0.63"),
        ("1.25 divided by -2", "-0.62", "-0.63"),
        ("-1.35 divided by -2", "0.68", "0.68"),
        ("a times h", "0.02", "0.03"),
        ("a times h times 10.001", "0.25", "0.25"),
        ("a times h times h times h times 4", "0.02", "0.03"),
        ("0.0149999", "0.01", "0.01"),
        ("-0.005", "0.00", "-0.01"),
        ("2 divided by n", "0.67", "0.67"),
        ("h divided by a", "10.00", "10.00"),
        ("most times most divided by most", "92233720368547758.07", "92233720368547758.07"),
        ("most times h", "46116860184273879.04", "46116860184273879.04"),
        ("least divided by -1", "FLANG_OVERFLOW", "FLANG_OVERFLOW"),
        ("a divided by (h minus h)", "FLANG_OVERFLOW", "FLANG_OVERFLOW"),
    ] {
        let rounded = |mode| value("decimal 2", &format!("round {expr} to 2 {mode}"));
        assert_eq!([rounded("half even"), rounded("half up")], [half_even, half_up], "{expr}");
    }
    let each = "round a times h to 2 half even";
    assert_eq!(value("decimal 2", &format!("{each} plus {each}")), "0.04");
    assert_eq!(value("decimal 2", &format!("{each} times 10")), "0.20");
}
