//! A module of business rules of any size, all of whose claims are true.
//!
//! It is made of departments. Each has one function of every kind, with its own constants, tiers,
//! fields and variants, and calls functions of its own and of earlier departments.

mod collections;
mod dice;
mod leaves;
pub mod russian;
mod workflow;

use std::collections::HashSet;

use dice::Dice;

pub const FUNCTIONS_IN_A_DEPARTMENT: usize = 24;
pub const CLAIMS_IN_A_DEPARTMENT: usize = 60;

/// The function whose body differs from one revision to the next.
pub const EDITED: &str = "Tariff 1";

/// How far back a department looks for functions to call.
const NEIGHBOURS: usize = 4;

pub fn generate(departments: usize, revision: u64) -> String {
    let mut writer =
        Writer { text: "module «Generated rules»\n".to_owned(), dice: Dice::new(1), number: 0 };
    let (mut tariffs, mut clamps, mut shares, mut taxes, mut shippings) = Default::default();
    for number in 1..=departments as u64 {
        writer.number = number;
        let tariff = writer.tariff(if number == 1 { revision } else { 0 });
        let clamp = writer.clamp();
        let share = writer.share();
        let tax = writer.tax();
        writer.rounding();
        writer.status();
        writer.strings();
        writer.customer();

        let [tariff_for_parcels, tariff_for_lists] = writer.share_out(&mut tariffs, tariff);
        let [clamp_for_parcels, clamp_for_lists] = writer.share_out(&mut clamps, clamp);
        let [share] = writer.share_out(&mut shares, share);
        let [tax] = writer.share_out(&mut taxes, tax);
        writer.folds(tariff_for_lists, clamp_for_lists);
        writer.recursion();
        writer.invoice(tax);
        let shipping = writer.shipping(tariff_for_parcels, clamp_for_parcels);
        let [shipping] = writer.share_out(&mut shippings, shipping);
        writer.checkout(share, shipping);
        writer.decision(share);
    }
    writer.text
}

/// How many functions still differ once every name is struck out, and the claims and examples too.
pub fn distinct_functions(module: &str) -> usize {
    let is_clause = |line: &&str| {
        ["ensures", "example", "given", "expected"].iter().any(|word| line.trim_start().starts_with(word))
    };
    let nameless = |function: &str| -> String {
        function
            .lines()
            .filter(|line| !is_clause(line))
            .flat_map(|line| line.split(['«', '»']).step_by(2))
            .collect()
    };
    let functions = module.split("\n\n").filter_map(|block| block.split_once("total function"));
    functions.map(|(_, function)| nameless(function)).collect::<HashSet<_>>().len()
}

struct Writer {
    text: String,
    dice: Dice,
    /// Of the department that is being written; it ends each of its names.
    number: u64,
}

/// A function that others call, with the bound that it requires or promises.
#[derive(Clone, Copy)]
struct Callee {
    number: u64,
    bound: u64,
}

impl Writer {
    fn declare(&mut self, declaration: String) {
        self.text += "\n";
        self.text += &declaration;
        self.text += "\n";
    }

    /// A constant above `least` that no other department has in this place.
    fn own(&mut self, least: u64) -> u64 {
        least + self.number * 10 + self.dice.roll(0..=9)
    }

    /// Adds a function to those of its kind, and chooses among the latest for each of `N` callers.
    fn share_out<const N: usize>(&mut self, kind: &mut Vec<Callee>, new: Callee) -> [Callee; N] {
        kind.push(new);
        std::array::from_fn(|_| self.dice.pick(&kind[kind.len().saturating_sub(NEIGHBOURS)..]))
    }
}
