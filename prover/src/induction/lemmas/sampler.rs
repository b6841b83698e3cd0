//! Small random values of a sort.

use std::rc::Rc;

use dashu_ratio::RBig;
use flang_kernel::logic::{Constant, Ctor, Sort};
use flang_lang::ir::MAX_SAFE_INTEGER;
use rustc_hash::FxHashMap;

use super::interpreter::{Interpreter, UNKNOWN, ValueId};

const MAX_NESTING: usize = 24;
const ODD_NUMBERS: [f64; 8] = [f64::NAN, -0.0, -1.0, 0.1, 0.7, f64::INFINITY, MAX_SAFE_INTEGER, -2.0];

/// A source of choices that is the same on every machine.
pub struct Dice {
    state: u64,
    /// The most constructors along the spine of a value.
    pub scale: usize,
    /// The same for the values inside it.
    pub inner_scale: usize,
    /// Whether numbers may be other than small and natural.
    pub is_wild: bool,
}

impl Dice {
    pub fn tame(seed: u64) -> Self {
        Self { state: seed, scale: 2, inner_scale: 2, is_wild: false }
    }

    /// From 0 to `most`, by SplitMix64.
    fn roll(&mut self, most: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % (most as u64 + 1)) as usize
    }

    fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.roll(items.len() - 1)]
    }
}

/// A constructor, and its fields, each with whether it leads back to the whole.
type Shape = (Ctor, Vec<(Sort, bool)>);

pub struct Shapes {
    known: FxHashMap<Sort, Rc<[Shape]>>,
    /// Those of the program, since it may treat them specially.
    literals: Vec<Constant>,
}

impl Shapes {
    pub fn new(literals: Vec<Constant>) -> Self {
        Self { known: FxHashMap::default(), literals }
    }
}

impl Interpreter<'_, '_> {
    pub fn draw(&mut self, sort: &Sort, dice: &mut Dice) -> ValueId {
        let size = dice.roll(dice.scale);
        self.draw_sized(sort, size, dice, 0)
    }

    fn draw_sized(&mut self, sort: &Sort, size: usize, dice: &mut Dice, nesting: usize) -> ValueId {
        self.view.charge(6);
        let is_odd = dice.is_wild && dice.roll(1) == 0;
        let literals: Vec<_> =
            self.shapes.literals.iter().filter(|it| is_odd && it.sort() == *sort).collect();
        if !literals.is_empty() && dice.roll(2) == 0 {
            return self.scalar((*dice.pick(&literals)).clone());
        }
        let constant = match sort {
            Sort::Bool => Constant::Bool(dice.roll(1) == 0),
            Sort::Nothing => Constant::Nothing,
            Sort::Number => Constant::number(if is_odd { *dice.pick(&ODD_NUMBERS) } else { size as f64 }),
            Sort::Integer => Constant::Integer(if is_odd { -1 - size as i64 } else { size as i64 }.into()),
            Sort::Rational => Constant::Rational(RBig::from_parts(size.into(), (1 + dice.roll(1)).into())),
            Sort::Word(word) => {
                Constant::Word(*word, word.wrap(if is_odd { -1 - size as i128 } else { size as i128 }))
            }
            Sort::Text => {
                Constant::Text((0..size).map(|_| *dice.pick(&['a', 'b', 'c'])).collect::<String>().into())
            }
            _ if sort.is_oversized() => return UNKNOWN,
            Sort::Opaque(_) => return self.atom(size),
            Sort::Function(..) => return self.atom(dice.roll(15)),
            _ => return self.draw_built(sort, size, dice, nesting),
        };
        self.scalar(constant)
    }

    fn draw_built(&mut self, sort: &Sort, size: usize, dice: &mut Dice, nesting: usize) -> ValueId {
        let shapes = self.shapes_of(sort);
        let branches = |shape: &Shape| shape.1.iter().filter(|(_, recurs)| *recurs).count();
        let Some(fewest) = shapes.iter().map(branches).min().filter(|_| nesting < MAX_NESTING) else {
            return UNKNOWN;
        };
        let mut suitable: Vec<_> =
            shapes.iter().filter(|shape| (branches(shape) == fewest) == (size == 0)).collect();
        if suitable.is_empty() {
            suitable.extend(shapes.iter());
        }
        let shape = *dice.pick(&suitable);
        let (mut left, mut branches) = (size.saturating_sub(1), branches(shape));
        let mut fields = Vec::new();
        for (field, recurs) in &shape.1 {
            let size = match recurs {
                false if shapes.len() == 1 && nesting == 0 => dice.roll(dice.scale),
                false => dice.roll(dice.inner_scale),
                true if branches == 1 => left,
                true => dice.roll(left),
            };
            if *recurs {
                (left, branches) = (left - size, branches - 1);
            }
            fields.push(self.draw_sized(field, size, dice, nesting + 1));
        }
        self.build(shape.0, &fields)
    }

    fn shapes_of(&mut self, sort: &Sort) -> Rc<[Shape]> {
        let program = self.view.logic.program;
        let shape = |ctor| {
            let recurs =
                |field: &Sort| field == sort || field.parts(program).is_none_or(|parts| parts.contains(sort));
            (
                ctor,
                sort.fields(program, ctor).into_iter().map(|field| (field.clone(), recurs(&field))).collect(),
            )
        };
        let shapes = || sort.constructors(program).into_iter().map(shape).collect();
        self.shapes.known.entry(sort.clone()).or_insert_with(shapes).clone()
    }
}
