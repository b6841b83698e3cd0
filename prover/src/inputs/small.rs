//! Small values of a sort of the logic, for the searches that have terms and no declared types. So few
//! values come up that two are often equal, which is what tells one conjecture from another.

use std::rc::Rc;

use dashu_ratio::RBig;
use flang_kernel::logic::{Constant, Ctor, Sort};
use flang_lang::ir::{MAX_SAFE_INTEGER, Program, Value, Word};
use rustc_hash::FxHashMap;

use super::domain::cons;

const EDGE_NUMBERS: [f64; 8] = [f64::NAN, -0.0, -1.0, 0.1, 0.7, f64::INFINITY, MAX_SAFE_INTEGER, -2.0];
const POOL_SIZE: usize = 5;

#[derive(Clone, Copy)]
pub struct Distribution {
    /// The most constructors along the spine of a value. Zero leaves nothing to chance.
    pub scale: usize,
    /// The same for the values inside it.
    pub inner_scale: usize,
    /// Whether scalars may be edge values and the program's literals. Otherwise numbers are small naturals.
    pub has_edges: bool,
    /// A value that must nest deeper than this is given up.
    pub max_nesting: usize,
}

impl Distribution {
    pub const SMALL: Self = Self { scale: 2, inner_scale: 2, has_edges: false, max_nesting: 24 };
    pub const SMALLEST: Self = Self { scale: 0, inner_scale: 0, has_edges: false, max_nesting: 6 };
}

/// The outermost layer of a value, over fields in the caller's own representation.
pub enum Shape<T> {
    Scalar(Constant),
    Built(Ctor, Vec<T>),
    /// One of the values of a type parameter, by its number.
    Opaque(usize),
    /// A function that is known only by its number.
    Function(usize),
    GivenUp,
}

impl Shape<Option<Value>> {
    /// As the evaluator has it.
    pub fn into_value(self) -> Option<Value> {
        Some(match self {
            Shape::Scalar(Constant::Number(bits)) => Value::Number(f64::from_bits(bits)),
            Shape::Scalar(Constant::Bool(truth)) => Value::Bool(truth),
            Shape::Scalar(Constant::Integer(integer)) => Value::Integer(integer),
            Shape::Scalar(Constant::Rational(fraction)) => Value::fraction(fraction),
            Shape::Scalar(Constant::Word(word, value)) => Value::Word(Word::new(word, value)),
            Shape::Scalar(Constant::Text(text)) => Value::text(&text),
            Shape::Scalar(Constant::Nothing) | Shape::Built(Ctor::Null, _) => Value::Nothing,
            Shape::Built(Ctor::Present, mut fields) => fields.pop()??,
            Shape::Built(Ctor::Nil, _) => Value::list([]),
            Shape::Built(Ctor::Cons, fields) => cons(Option::from_iter(fields)?)?,
            Shape::Built(Ctor::Declared(id), fields) => Value::data(id, Option::from_iter(fields)?),
            Shape::Opaque(number) => Value::Number(number as f64),
            Shape::Function(_) | Shape::GivenUp => return None,
        })
    }
}

type Make<'m, T> = &'m mut dyn FnMut(Shape<T>) -> T;

/// A constructor, and its fields, each with whether it leads back to the whole.
type Variant = (Ctor, Vec<(Sort, bool)>);

pub struct SmallSampler<'p> {
    program: &'p Program,
    /// Those of the program, since it may treat them specially.
    literals: Vec<Constant>,
    /// The values of these sorts are drawn from a few, which are the same for all seeds with the same upper half.
    pub pooled: Vec<Sort>,
    pool: u64,
    variants: FxHashMap<Sort, Rc<[Variant]>>,
    distribution: Distribution,
    rng: SplitMix,
}

impl<'p> SmallSampler<'p> {
    pub fn new(program: &'p Program, literals: Vec<Constant>) -> Self {
        let variants = FxHashMap::default();
        Self {
            program,
            literals,
            pooled: Vec::new(),
            pool: 0,
            variants,
            distribution: Distribution::SMALL,
            rng: SplitMix(0),
        }
    }

    /// The same arguments always give the same value. `make` is called once for each layer, inner ones first.
    pub fn sample<T>(&mut self, sort: &Sort, distribution: Distribution, seed: u64, make: Make<T>) -> T {
        self.distribution = distribution;
        self.rng = SplitMix(seed);
        self.pool = seed >> 32;
        let size = self.rng.up_to(distribution.scale);
        let shape = self.shape(sort, size, 0, make);
        make(shape)
    }

    fn shape<T>(&mut self, sort: &Sort, size: usize, nesting: usize, make: Make<T>) -> Shape<T> {
        if !self.pooled.contains(sort) {
            return self.fresh_shape(sort, size, nesting, make);
        }
        let member = SplitMix(self.pool * POOL_SIZE as u64 + self.rng.up_to(POOL_SIZE - 1) as u64);
        let outer = std::mem::replace(&mut self.rng, member);
        let size = self.rng.up_to(self.distribution.inner_scale);
        let shape = self.fresh_shape(sort, size, nesting.max(1), make);
        self.rng = outer;
        shape
    }

    fn fresh_shape<T>(&mut self, sort: &Sort, size: usize, nesting: usize, make: Make<T>) -> Shape<T> {
        let rng = &mut self.rng;
        let is_edge = self.distribution.has_edges && rng.up_to(1) == 0;
        let literals: Vec<_> = self.literals.iter().filter(|it| is_edge && it.sort() == *sort).collect();
        if !literals.is_empty() && rng.up_to(2) == 0 {
            return Shape::Scalar(rng.pick(&literals).clone());
        }
        let integer = if is_edge { -1 - size as i128 } else { size as i128 };
        Shape::Scalar(match sort {
            Sort::Bool => Constant::Bool(self.distribution.scale > 0 && rng.up_to(1) == 0),
            Sort::Nothing => Constant::Nothing,
            Sort::Number => Constant::number(if is_edge { rng.pick(&EDGE_NUMBERS) } else { size as f64 }),
            Sort::Integer => Constant::Integer(integer.into()),
            Sort::Rational => Constant::Rational(RBig::from_parts(size.into(), (1 + rng.up_to(1)).into())),
            Sort::Word(word) => Constant::Word(*word, word.wrap(integer)),
            Sort::Text => {
                Constant::Text(String::from_iter((0..size).map(|_| rng.pick(&['a', 'b', 'c']))).into())
            }
            _ if sort.is_oversized() => return Shape::GivenUp,
            Sort::Opaque(_) => return Shape::Opaque(size),
            Sort::Function(..) => return Shape::Function(rng.up_to(15)),
            _ => return self.built(sort, size, nesting, make),
        })
    }

    fn built<T>(&mut self, sort: &Sort, size: usize, nesting: usize, make: Make<T>) -> Shape<T> {
        let Distribution { scale, inner_scale, max_nesting, .. } = self.distribution;
        let variants = self.variants_of(sort);
        let branches = |variant: &Variant| variant.1.iter().filter(|(_, recurs)| *recurs).count();
        let fewest = variants.iter().map(branches).min();
        let Some(fewest) = fewest.filter(|_| nesting < max_nesting) else { return Shape::GivenUp };
        let mut suitable: Vec<_> =
            variants.iter().filter(|it| (branches(it) == fewest) == (size == 0)).collect();
        if suitable.is_empty() {
            suitable.extend(variants.iter());
        }
        if scale == 0 {
            suitable = Vec::from_iter(suitable.into_iter().min_by_key(|(_, fields)| fields.len()));
        }
        let variant = self.rng.pick(&suitable);
        let (mut size_left, mut branches_left) = (size.saturating_sub(1), branches(variant));
        let mut fields = Vec::new();
        for (field, recurs) in &variant.1 {
            let size = match recurs {
                false if variants.len() == 1 && nesting == 0 => self.rng.up_to(scale),
                false => self.rng.up_to(inner_scale),
                true if branches_left == 1 => size_left,
                true => self.rng.up_to(size_left),
            };
            if *recurs {
                size_left -= size;
                branches_left -= 1;
            }
            let shape = self.shape(field, size, nesting + 1, make);
            fields.push(make(shape));
        }
        Shape::Built(variant.0, fields)
    }

    fn variants_of(&mut self, sort: &Sort) -> Rc<[Variant]> {
        let program = self.program;
        let recurs = |field: &Sort| field == sort || field.parts(program).is_none_or(|it| it.contains(sort));
        let fields = |ctor| sort.fields(program, ctor).iter().map(|it| (it.clone(), recurs(it))).collect();
        let variants = || sort.constructors(program).into_iter().map(|ctor| (ctor, fields(ctor))).collect();
        self.variants.entry(sort.clone()).or_insert_with(variants).clone()
    }
}

/// SplitMix64, which costs nothing to seed anew for each value.
struct SplitMix(u64);

impl SplitMix {
    fn up_to(&mut self, most: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % (most as u64 + 1)) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.up_to(items.len() - 1)]
    }
}
